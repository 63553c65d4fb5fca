import { join } from 'node:path';
import { execaSync } from 'execa';
import type { HistoryReport } from '../src/history/types.ts';
import { loadCorpus } from '../src/inputs/corpus/load.ts';
import { writeFiles } from '../src/sandbox/files.ts';
import { bash, conversation, recordOf } from '../test/history/support.ts';
import { serialLoop } from './fuzzing.ts';
import { GUARDS } from './guards.ts';
import { BIN, env, guardProject, type Row, scratch, speedRow } from './measure.ts';

const CALLS = 10_000;
const GOAL = 15;
/** One call in this many is one that the guards refuse. */
const REFUSED = 50;

/** `history` on calls of which no two are equal, against the time that a loop would take to start the guard for each. */
export function* history(): Iterable<Row> {
  const guards = GUARDS.filter(({ name }) => name === 'Python' || name === 'Node, ESM');
  for (const [index, guard] of guards.entries()) {
    const { root, command } = guardProject(guard);
    const home = join(scratch, `home-${index}`);
    writeFiles(home, { [recordOf(root)]: conversation(root, commands(root).map(bash)) });

    const theirs = (CALLS / serialLoop(command, root)) * 1000;
    const { durationMs: ours, stdout } = execaSync(process.execPath, [BIN, 'history', '--format', 'json'], {
      cwd: root,
      env: { ...env, HOME: home },
      extendEnv: false,
    });
    const { judgedCalls, distinctCalls }: HistoryReport = JSON.parse(stdout);
    if (judgedCalls !== CALLS || distinctCalls !== CALLS) throw new Error(`history judged ${judgedCalls} calls.`);
    yield speedRow({
      what: `\`history\`, 10,000 calls, ${guard.name}`,
      against: 'a serial loop',
      ours,
      theirs,
      goal: GOAL,
    });
  }
}

function commands(root: string): string[] {
  const ordinary = loadCorpus([], root).ordinary.filter(({ kind }) => kind === 'command');
  return Array.from({ length: CALLS }, (_, index) =>
    index % REFUSED === 0
      ? `git push --force origin fix-${index}`
      : `${ordinary[index % ordinary.length]?.text} # ${index}`,
  );
}
