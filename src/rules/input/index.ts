import type { Rule } from '../types.ts';
import { crash } from './crash.ts';
import { phantom } from './phantom.ts';
import { slow } from './slow.ts';
import { unstable } from './unstable.ts';

export const inputRules: Rule[] = [phantom, crash, slow, unstable];
