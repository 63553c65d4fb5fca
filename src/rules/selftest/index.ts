import type { Rule } from '../types.ts';
import { failed } from './failed.ts';
import { missing } from './missing.ts';
import { undeclared } from './undeclared.ts';
import { vacuous } from './vacuous.ts';
import { weak } from './weak.ts';

export const selftestRules: Rule[] = [failed, vacuous, undeclared, missing, weak];
