import type { Language } from '../../discover/types.ts';
import type { BlockWriter } from '../types.ts';
import { javascript } from './javascript.ts';
import { python } from './python.ts';
import { shell } from './shell.ts';

export const WRITERS: Partial<Record<Language, BlockWriter>> = { shell, python, javascript, typescript: javascript };
