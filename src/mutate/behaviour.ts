import { intersectionBy } from 'es-toolkit';
import type { RunResult } from '../exec/types.ts';
import { withShortPaths } from '../inputs/paths.ts';
import type { Verdict } from '../protocol/types.ts';
import { STUB_FOLDER, stubScript } from '../sandbox/scene.ts';
import { CALLED } from '../store/calls.ts';
import { distinct } from '../support/lists.ts';

/** A call of a program, or a change to a file. In a path, `*` stands for a date, an id or a hash. */
export interface SideEffect {
  kind: 'calls' | 'writes' | 'deletes';
  name: string;
}

/** How a changed hook differs from the original on one input. */
export interface Change {
  /** The outcome before and after, if those differ. */
  outcomes?: [string, string];
  lost: SideEffect[];
  gained: SideEffect[];
}

const STUB_START = stubScript({ exit: 0, output: '' }).split("''")[0] as string;
/** What git, interpreters and package managers write for themselves. */
const BOOKKEEPING = /(^|\/)(\.git\/(index|objects\/|logs\/|\w+_HEAD)|__pycache__\/|\.cache\/|\.npm\/)/;

/** All of a verdict that counts when two are compared. A reason may be reworded at will. */
export function outcomeOf({ effect, context, updatedInput, reading }: Verdict): string {
  const tellsUser = effect === 'proceed' && reading.kind === 'json' && reading.json.systemMessage;
  const extras = [context && 'context', updatedInput && 'a changed input', tellsUser && 'a message to the user'];
  return [effect, ...extras.filter(Boolean)].join(' with ');
}

export function sideEffectsOf({ execution: { written, calls } }: RunResult): SideEffect[] {
  const files = written
    .filter(({ path }) => !BOOKKEEPING.test(path))
    .map(({ path, change }): SideEffect => {
      if (path.endsWith(CALLED))
        return { kind: 'calls', name: path.slice(0, -CALLED.length).replace(`${STUB_FOLDER}/`, '') };
      return { kind: change === 'deleted' ? 'deletes' : 'writes', name: withWildcards(path) };
    });
  return distinct([...calls.map(({ program }): SideEffect => ({ kind: 'calls', name: program })), ...files]);
}

export function withWildcards(path: string): string {
  return path.replace(/[\da-f]{8,}|\d{2,}/g, '*').replace(/\*[*_:.T-]*\*/g, '*');
}

/** A stub's script, made to leave a mark when it is called. Any other text stays as it is. */
export function withCallMarked(text: string): string {
  return text.startsWith(STUB_START) ? text.replace('\n', () => `\n: >"$0${CALLED}"\n`) : text;
}

/** What every run of the one side does, and no run of the other. So a hook that wavers shows no change. */
export function changeBetween(originals: RunResult[], changed: RunResult[]): Change | undefined {
  const [before = [], after = []] = [originals, changed].map((runs) =>
    distinct(runs.map(({ verdict }) => outcomeOf(verdict))),
  );
  const [was = '', is = ''] = [...before, ...after];
  const differs = before.length === 1 && after.length === 1 && was !== is;
  const [lost, gained] = [onlyIn(originals, changed), onlyIn(changed, originals)];
  if (!differs && lost.length + gained.length === 0) return undefined;
  return { outcomes: differs ? [was, is] : undefined, lost, gained };
}

function onlyIn(runs: RunResult[], others: RunResult[]): SideEffect[] {
  const elsewhere = new Set(others.flatMap(sideEffectsOf).map(describeSideEffect));
  const steady = runs.map(sideEffectsOf).reduce((kept, next) => intersectionBy(kept, next, describeSideEffect));
  return steady.filter((effect) => !elsewhere.has(describeSideEffect(effect)));
}

export function describeSideEffect({ kind, name }: SideEffect): string {
  return `${kind} ${withShortPaths(name)}`;
}
