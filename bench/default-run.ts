import { basename, join } from 'node:path';
import { sumBy, uniqBy } from 'es-toolkit';
import { execaSync } from 'execa';
import type { Report } from '../src/result/types.ts';
import { GUARDS } from './guards.ts';
import { BIN, guardProject, median, type Row, scratch, speedRow, timedReport } from './measure.ts';

const GOALS: Record<string, number> = { bash: 2, '/usr/bin/python3': 3, node: 3 };

/** The default run beside that of another build, whose checkout is `release`. */
export function* defaultRun(release: string, collections: string[]): Iterable<Row> {
  const row = (what: string, root: string, goal: number, times: number): Row => {
    const reports: Report[] = [];
    const [ours = 0, theirs = 0] = [BIN, join(release, 'bin/hook-selftests.js')].map((bin, index) =>
      median(times, () => {
        const { ms, report } = timedReport([], root, bin);
        reports[index] = report;
        return ms;
      }),
    );
    const made = speedRow({ what: `the default run, ${what}`, against: 'the last release', ours, theirs, goal });
    const [own, other] = reports.map(figuresOf);
    return { ...made, ours: `${made.ours}; ${own}`, theirs: `${made.theirs}; ${other}` };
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

/** Speed may cost neither a finding nor a decision. */
function figuresOf({ hooks, findings }: Report): string {
  const count = (level: string): string => `${findings.filter(({ severity }) => severity === level).length} ${level}s`;
  const decisions = (key: 'reached' | 'total'): number => sumBy(hooks, ({ coverage }) => coverage?.decisions[key] ?? 0);
  const ran = hooks.filter(({ status }) => status !== 'not-run').length;
  const inputs = sumBy(hooks, ({ runs }) => runs);
  const reach = `${ran} of ${hooks.length} hooks, ${inputs} inputs, ${decisions('reached')} of ${decisions('total')} decisions`;
  return `${reach}, ${count('error')}, ${count('warning')}`;
}
