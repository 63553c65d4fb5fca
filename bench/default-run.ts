import { basename, join } from 'node:path';
import { uniqBy } from 'es-toolkit';
import { execaSync } from 'execa';
import { GUARDS } from './guards.ts';
import { BIN, guardProject, median, type Row, scratch, speedRow, timed } from './measure.ts';

const GOALS: Record<string, number> = { bash: 2, '/usr/bin/python3': 3, node: 3 };

/** The default run beside that of another build, whose checkout is `release`. */
export function* defaultRun(release: string, collections: string[]): Iterable<Row> {
  const row = (what: string, root: string, goal: number, times: number): Row => {
    const [ours = 0, theirs = 0] = [BIN, join(release, 'bin/hook-selftests.js')].map((bin) =>
      median(times, () => timed(process.execPath, [bin], root).ms),
    );
    return speedRow({ what: `the default run, ${what}`, against: 'the last release', ours, theirs, goal });
  };
  for (const guard of uniqBy(GUARDS, ({ runner }) => runner)) {
    const goal = GOALS[guard.runner];
    if (goal) yield row(`one guard in ${guard.name}`, guardProject(guard).root, goal, 3);
  }
  for (const [index, collection] of collections.entries()) {
    const root = join(scratch, `default-${index}`);
    execaSync('git', ['clone', '-q', collection, root]);
    yield row(basename(collection), root, 2.5, 1);
  }
}
