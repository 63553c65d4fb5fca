import type { Wiring } from '../../discover/types.ts';
import type { Given } from '../../generate/cases.ts';
import { caseInputs } from '../../generate/cases.ts';
import { reaches } from '../../generate/reach.ts';
import type { Input } from '../../generate/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { TOOL_NAMES } from '../../protocol/tools.ts';
import type { Trial } from '../../trial/types.ts';
import type { Lab } from '../lab.ts';

/** A series of one starts from its scene like any other trial, and costs no run. */
export async function trialOf(input: Input, lab: Lab): Promise<Trial> {
  const key = JSON.stringify(input);
  return lab.trials.find((trial) => JSON.stringify(trial.input) === key) ?? lab.series((send) => send(input));
}

/** Settings name a script, which may be wired several times, each time for other inputs. */
export function isForSibling(given: Given, lab: Lab): boolean {
  const isFor = (wiring: Wiring): boolean => {
    const tools = factsOf(wiring.event).hasTool ? [...lab.tools, ...TOOL_NAMES] : [];
    return caseInputs(given, wiring.event, tools).some((input) => reaches(input, wiring));
  };
  return lab.hook.wiring !== undefined && siblingsOf(lab).some(isFor) && !isFor(lab.hook.wiring);
}

export function siblingsOf({ hook, project }: Lab): Wiring[] {
  const others = project.hooks.filter(
    ({ id, script }) => id !== hook.id && script && script.path === hook.script?.path,
  );
  return others.flatMap(({ wiring }) => (wiring && !wiring.inactive ? [wiring] : []));
}
