import type { Rule } from '../types.ts';
import { envFile } from './env-file.ts';
import { injection } from './injection.ts';
import { stateLost } from './state-lost.ts';
import { storesSecret } from './stores-secret.ts';

export const effectRules: Rule[] = [injection, storesSecret, envFile, stateLost];
