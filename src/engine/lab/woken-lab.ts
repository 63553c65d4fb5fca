import type { Hook } from '../../discover/types.ts';
import { RULES } from '../../rules/index.ts';
import type { Rule } from '../../rules/types.ts';
import type { SelftestRun } from '../../trial/types.ts';
import type { Session } from '../session.ts';
import { examine } from '../stages/examine.ts';
import { UNLIMITED } from './budget.ts';
import type { HookLab } from './lab.ts';
import { prepareLab } from './prepare.ts';

/** A hook's lab, surveyed and woken, with no limit on its runs. Or why the hook cannot be tried. */
export async function wokenLab(session: Session, hook: Hook, selftest?: SelftestRun): Promise<HookLab | string> {
  const lab = await prepareLab(session, hook, UNLIMITED, async () => selftest);
  if (typeof lab === 'string') return lab;
  const screens = RULES.flatMap((rule): Rule[] => (rule.screen ? [{ ...rule, probe: undefined }] : []));
  return (await examine(lab, screens, session.options, () => {})).why ?? lab;
}
