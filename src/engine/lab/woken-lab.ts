import type { Hook } from '../../discover/types.ts';
import type { SelftestRun } from '../../exec/types.ts';
import { RULES } from '../../rules/index.ts';
import type { Rule } from '../../rules/types.ts';
import type { Session } from '../session.ts';
import { examine } from '../stages/examine.ts';
import { UNLIMITED } from './budget.ts';
import type { HookLab } from './lab.ts';
import { prepareLab } from './prepare.ts';

/** A hook's campaign, surveyed and woken, with no limit on its runs. Or why the hook cannot be tried. */
export async function wokenLab(session: Session, hook: Hook, selftest?: SelftestRun): Promise<HookLab | string> {
  const campaign = await prepareLab(session, hook, UNLIMITED, async () => selftest);
  if (typeof campaign === 'string') return campaign;
  const screens = RULES.flatMap((rule): Rule[] => (rule.screen ? [{ ...rule, probe: undefined }] : []));
  return (await examine(campaign, screens, session.options, () => {})).why ?? campaign;
}
