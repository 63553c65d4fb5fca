import type { Wiring } from '../discover/types.ts';
import type { Report } from '../result/types.ts';
import { answerRules } from './answer/index.ts';
import { effectRules } from './effect/index.ts';
import { guardRules } from './guard/index.ts';
import { inputRules } from './input/index.ts';
import { loopRules } from './loop/index.ts';
import { portableRules } from './portable/index.ts';
import { failsUnderSh } from './portable/shell.ts';
import { selftestRules } from './selftest/index.ts';
import type { Rule } from './types.ts';
import { wiringRules } from './wiring/index.ts';
import { startFault } from './wiring/start-faults.ts';

/** Under `fuzz`, experiments run in this order. The guard rules, which take the most runs, come last. */
export const RULES: Rule[] = [
  ...selftestRules,
  ...loopRules,
  ...answerRules,
  ...wiringRules,
  ...portableRules,
  ...effectRules,
  ...inputRules,
  ...guardRules,
];

export function rulesFor(command: Report['command']): Rule[] {
  return command === 'selftest' || command === 'mutate' ? selftestRules.filter(({ inspect }) => !inspect) : RULES;
}

/** The files alone show that the hook cannot start. Other rules would then see only symptoms. */
export function cannotStartAtAll(wiring: Wiring): boolean {
  return startFault(wiring) !== undefined || failsUnderSh(wiring);
}
