import type { Wiring } from '../../discover/types.ts';
import type { Given } from '../../inputs/cases.ts';
import { caseInputs } from '../../inputs/cases.ts';
import { reaches } from '../../inputs/reach.ts';
import { factsOf } from '../../protocol/events.ts';
import { TOOL_NAMES } from '../../protocol/tools.ts';
import type { Campaign } from '../../search/campaign.ts';

/** Settings name a script, which may be wired several times, each time for other inputs. */
export function isForSibling(given: Given, campaign: Campaign): boolean {
  const isFor = (wiring: Wiring): boolean => {
    const tools = factsOf(wiring.event).hasTool ? [...campaign.tools, ...TOOL_NAMES] : [];
    return caseInputs(given, wiring.event, tools).some((input) => reaches(input, wiring));
  };
  return campaign.hook.wiring !== undefined && siblingsOf(campaign).some(isFor) && !isFor(campaign.hook.wiring);
}

export function siblingsOf({ hook, project }: Campaign): Wiring[] {
  const others = project.hooks.filter(
    ({ id, script }) => id !== hook.id && script && script.path === hook.script?.path,
  );
  return others.flatMap(({ wiring }) => (wiring && !wiring.inactive ? [wiring] : []));
}
