import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { discover } from '../src/discover/discover.ts';
import { runSelftest } from '../src/exec/selftest/run.ts';
import { openSandbox } from '../src/sandbox/open.ts';
import { median, type Row, scratch, speedRow, timedReport } from './measure.ts';

const AGAINST = 'the self-tests, one after another';

/** What a commit waits for, on a clone of a real collection of marked hooks. */
export async function* committing(collection: string): AsyncIterable<Row> {
  const root = join(scratch, 'collection');
  execaSync('git', ['clone', '-q', collection, root]);
  const tests = await serialTimes(root);
  const theirs = tests.reduce((sum, { ms }) => sum + ms, 0);
  const row = (what: string, args: string[], goal: number, times = 3): Row => {
    const ours = median(times, () => timedReport(args, root).ms);
    return speedRow({ what, against: AGAINST, ours, theirs, goal });
  };

  yield row(`\`selftest\`, all ${tests.length} hooks`, ['selftest'], 1.7);
  appendFileSync(join(root, 'README.md'), '\nEdited.\n');
  yield row('`selftest --changed`, no hook edited', ['selftest', '--changed'], 20, 5);
  // The guard whose test takes the median time, so that neither the best nor the worst case is shown.
  const guards = tests.filter(({ isGuard }) => isGuard).sort((a, b) => a.ms - b.ms);
  appendFileSync(guards[Math.floor(guards.length / 2)]?.path ?? '', '\n# Edited.\n');
  yield row('`selftest --changed`, one guard edited', ['selftest', '--changed'], 6);
  yield row('`--changed`, one guard edited: self-test and search', ['--changed'], 2);
}

/** As the convention's runner does it. The hooks are a stranger's, so they run in a sandbox, whose own time is not counted. */
async function serialTimes(root: string): Promise<{ path: string; ms: number; isGuard: boolean }[]> {
  const project = discover({ cwd: root });
  const marked = project.hooks.flatMap(({ script, wiring }) =>
    script?.markerLine ? [{ script, isGuard: wiring?.event === 'PreToolUse' }] : [],
  );
  const sandbox = await openSandbox({ root, jobs: 1 });
  const times = [];
  for (const { script, isGuard } of new Map(marked.map((one) => [one.script.path, one])).values()) {
    const { ms } = await runSelftest(sandbox.run, project, script, { timeoutMs: 60_000 });
    times.push({ path: script.path, ms, isGuard });
  }
  await sandbox.close();
  return times;
}
