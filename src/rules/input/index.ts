import type { Rule } from '../types.ts';
import { crash } from './crash.ts';
import { deadTest } from './dead-test.ts';
import { phantom } from './phantom.ts';
import { slow } from './slow.ts';
import { unstable } from './unstable.ts';

export const inputRules: Rule[] = [phantom, deadTest, crash, slow, unstable];
