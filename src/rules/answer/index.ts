import type { Rule } from '../types.ts';
import { doesNotBlock } from './does-not-block.ts';
import { dropsInput } from './drops-input.ts';
import { ignored } from './ignored.ts';
import { malformed } from './malformed.ts';
import { noReason } from './no-reason.ts';
import { tooLong } from './too-long.ts';
import { unheard } from './unheard.ts';

export const answerRules: Rule[] = [malformed, ignored, doesNotBlock, unheard, noReason, dropsInput, tooLong];
