import { hash } from 'node:crypto';
import type { Hook } from '../discover/types.ts';
import type { Execution, Launch, Sandbox } from '../sandbox/types.ts';
import { remembered } from '../support/remember.ts';
import type { Session } from './session.ts';

/** Of one session, in characters. Past this, new runs are no longer kept. */
const MOST_KEPT = 48_000_000;

const keptIn = remembered((_: Session) => ({ runs: new Map<string, Promise<Execution>>(), size: 0 }));

/**
 * The sandbox for one hook. A command that is wired to an event several times, as by each of a project's agents, is
 * searched once: the other searches make the same launches, and get the same answers.
 */
export function sharedRuns(session: Session, hook: Hook): Sandbox {
  const { sandbox, project } = session;
  if (!hook.wiring || project.hooks.filter((other) => callOf(other) === callOf(hook)).length < 2) return sandbox;
  const kept = keptIn(session);
  const counts = new Map<string, number>();
  const run: Sandbox['run'] = (launch) => {
    // A rule that sends an input again wants another run.
    const same = keyOf(launch);
    counts.set(same, (counts.get(same) ?? 0) + 1);
    const key = `${same} ${counts.get(same)}`;
    const known = kept.runs.get(key);
    if (known || kept.size > MOST_KEPT) return known ?? sandbox.run(launch);
    const execution = sandbox.run(launch).then((made) => {
      kept.size += JSON.stringify(made).length;
      return made;
    });
    kept.runs.set(key, execution);
    return execution;
  };
  return { ...sandbox, run };
}

function callOf({ wiring }: Hook): string {
  return [wiring?.event, wiring?.handler.command, wiring?.handler.args].join('\0');
}

function keyOf({ warm, trace, ...launch }: Launch): string {
  return hash('sha1', JSON.stringify([launch, warm?.language, trace?.id]));
}
