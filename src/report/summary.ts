import type { Report, Severity } from '../result/types.ts';
import { plural } from '../support/text/plural.ts';

const SEVERITIES: Severity[] = ['error', 'warning', 'note'];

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
  const inputs = fuzzed.reduce((total, { runs }) => total + runs, 0);
  const scores = [
    ...new Map(hooks.flatMap(({ script, mutation }) => (mutation ? [[script, mutation] as const] : []))).values(),
  ];
  const sum = (key: 'killed' | 'survived'): number => scores.reduce((total, score) => total + score[key], 0);
  const done = [
    (ran > 0 || command === 'selftest') &&
      `${passed} of ${plural(ran, 'self-test')} passed${skipped > 0 ? ` (${skipped} not run)` : ''}`,
    command === 'mutate' && `${sum('killed')} of ${plural(sum('killed') + sum('survived'), 'mutant')} killed`,
    !['selftest', 'mutate'].includes(command) &&
      `${fuzzed.length} of ${plural(hooks.length, 'hook')} ran on ${plural(inputs, 'input')}`,
    command === 'fuzz' && `seed ${seed}`,
    `${seconds.toFixed(1)} s`,
  ];
  return `${found.join(', ') || 'No findings'}. ${done.filter(Boolean).join(', ')}.`;
}
