import type { Rule } from '../types.ts';
import { guardBypass } from './bypass.ts';
import { guardCase } from './case.ts';
import { guardFailsOpen } from './fails-open.ts';
import { guardNeedsTool } from './needs-tool.ts';
import { guardOtherTool } from './other-tool.ts';
import { guardOverApproves } from './over-approves.ts';
import { guardOverblock } from './overblock.ts';
import { guardUnexercised } from './unexercised.ts';

/** In the order in which they get a hook's runs. */
export const guardRules: Rule[] = [
  guardCase,
  guardOverApproves,
  guardBypass,
  guardNeedsTool,
  guardOtherTool,
  guardOverblock,
  guardFailsOpen,
  guardUnexercised,
];
