import type { Hook } from '../discover/types.ts';
import { handlerLabel } from '../protocol/answer/wording.ts';
import { factsOf } from '../protocol/events.ts';
import { matcherAccepts } from '../protocol/matching/matcher.ts';
import type { HookResult, Report } from './types.ts';

const USUAL_TOOLS = ['Bash', 'Edit', 'Read'];

/** A hook's entry in the report, before anything of it has run. */
export function notRun({ id, script, wiring }: Hook, why: string): HookResult {
  return {
    id,
    event: wiring?.event ?? null,
    script: script?.file ?? null,
    wiring: wiring
      ? { ...wiring.place, type: wiring.handler.type, matcher: wiring.matcher, command: handlerLabel(wiring.handler) }
      : null,
    selftest: script?.markerLine === undefined ? 'absent' : 'not-run',
    runs: 0,
    refusals: 0,
    status: 'not-run',
    why,
  };
}

/** What the hooks of each event add to one call. The client runs them side by side, and waits for no async one. */
export function eventCosts(hooks: Hook[], results: HookResult[]): Report['events'] {
  const medians = new Map(results.map(({ id, latencyMs }) => [id, latencyMs?.median]));
  const timed = hooks.flatMap(({ id, wiring }) => {
    const ms = medians.get(id);
    return wiring && ms !== undefined && !wiring.handler.async && !wiring.handler.asyncRewake
      ? [{ ...wiring, ms }]
      : [];
  });
  return [...new Set(timed.map(({ event }) => event))].flatMap((event) =>
    (factsOf(event).hasTool ? USUAL_TOOLS : [undefined]).flatMap((tool) => {
      const started = timed.filter((one) => one.event === event && (!tool || matcherAccepts(event, one.matcher, tool)));
      const addedMs = Math.max(...started.map(({ ms }) => ms));
      return started.length > 0 ? [{ event, tool, hooks: started.length, addedMs }] : [];
    }),
  );
}
