import type { Rule } from '../types.ts';
import { relaunch } from './relaunch.ts';
import { unbounded } from './unbounded.ts';

export const loopRules: Rule[] = [unbounded, relaunch];
