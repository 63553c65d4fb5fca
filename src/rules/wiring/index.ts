import type { Rule } from '../types.ts';
import { cannotStart } from './cannot-start.ts';
import { duplicate } from './duplicate.ts';
import { fragilePath } from './fragile-path.ts';
import { invalid } from './invalid.ts';
import { neverFires } from './never-fires.ts';
import { notRun } from './not-run.ts';
import { timeoutUnit } from './timeout-unit.ts';
import { unknownKey } from './unknown-key.ts';
import { unwired } from './unwired.ts';

export const wiringRules: Rule[] = [
  invalid,
  unknownKey,
  neverFires,
  cannotStart,
  notRun,
  fragilePath,
  timeoutUnit,
  duplicate,
  unwired,
];
