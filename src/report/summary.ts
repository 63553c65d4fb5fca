import { sumBy } from 'es-toolkit';
import { SEVERITIES } from '../result/severity.ts';
import type { Report } from '../result/types.ts';
import { plural } from '../support/text/plural.ts';

/** What was found, and how much was done to find it. */
export function summaryLine({ command, hooks, findings, seconds, seed }: Report): string {
  const found = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? plural(count, severity) : [];
  });
  // A script that is wired twice has one test.
  const tests = (status: string): number =>
    new Set(hooks.filter(({ selftest }) => selftest === status).map(({ script }) => script)).size;
  const [passed, ran, skipped] = [tests('passed'), tests('passed') + tests('failed'), tests('not-run')];
  const fuzzed = hooks.filter(({ runs }) => runs > 0);
  const inputs = sumBy(fuzzed, ({ runs }) => runs);
  const scores = [
    ...new Map(hooks.flatMap(({ script, mutation }) => (mutation ? [[script, mutation] as const] : []))).values(),
  ];
  const sum = (key: 'killed' | 'survived'): number => sumBy(scores, (score) => score[key]);
  const counts = hooks.flatMap(({ coverage }) => coverage?.decisions ?? []);
  const reach = { reached: sumBy(counts, ({ reached }) => reached), total: sumBy(counts, ({ total }) => total) };
  const done = [
    (ran > 0 || command === 'selftest') &&
      `${passed} of ${plural(ran, 'self-test')} passed${skipped > 0 ? ` (${skipped} not run)` : ''}`,
    command === 'mutate' && `${sum('killed')} of ${plural(sum('killed') + sum('survived'), 'mutant')} killed`,
    !['selftest', 'mutate'].includes(command) &&
      `${fuzzed.length} of ${plural(hooks.length, 'hook')} ran on ${plural(inputs, 'input')}`,
    reach.total > 0 && `${reach.reached} of ${plural(reach.total, 'decision')} reached`,
    command === 'fuzz' && `seed ${seed}`,
    `${seconds.toFixed(1)} s`,
  ];
  return `${found.join(', ') || 'No findings'}. ${done.filter(Boolean).join(', ')}.`;
}
