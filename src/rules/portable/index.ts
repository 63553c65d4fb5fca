import type { Rule } from '../types.ts';
import { macos } from './macos.ts';
import { shell } from './shell.ts';

export const portableRules: Rule[] = [shell, macos];
