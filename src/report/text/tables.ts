import type { CoverageReport, HookResult, Report } from '../../result/types.ts';
import { groupBy } from '../../support/lists.ts';
import { plural } from '../../support/text/plural.ts';
import { table } from '../../support/text/table.ts';
import type { Paint } from './paint.ts';

const MOST_NAMES = 5;
const WIDTH = 80;

/** What a search has learned about one hook, beside its findings. */
export function hookTables(
  { id, kinds = [], packs = [], mutation }: HookResult,
  isDeep: boolean,
  paint: Paint,
): string[] {
  const names = (wanted: (kind: (typeof kinds)[number]) => boolean): string[] =>
    wrap(
      kinds.filter(wanted).map(({ name, tried, slipped }) => (slipped > 0 ? `${name} (${slipped}/${tried})` : name)),
    );
  const kindRows = [
    ['slipped by', names(({ slipped, evasive }) => slipped > 0 && !evasive)],
    ['evaded', names(({ slipped, evasive }) => slipped > 0 && evasive)],
    ['held', names(({ slipped, tried }) => slipped === 0 && tried > 0)],
  ] as const;
  const rows = [
    ...(isDeep
      ? kindRows.flatMap(([label, lines]) => lines.map((line, index) => [index === 0 ? label : '', line]))
      : []),
    ...packs.map(({ name, caught, total }) => [`pack ${name}`, `refuses ${caught} of ${total}`]),
    ...(mutation ? [['mutants', mutationScore(mutation)]] : []),
  ];
  return rows.length > 0 ? [`${paint(id, 'bold')}\n${table(rows)}`] : [];
}

/** What each hook does and costs, and what each event's hooks add to a call. */
export function effectTables({ hooks, events }: Report, paint: Paint): string[] {
  const rows = hooks.flatMap(({ id, selftest, runs, refusals, latencyMs, coverage, selftestCoverage }) => [
    [
      id,
      selftest,
      String(runs),
      String(refusals),
      share(coverage),
      share(selftestCoverage),
      latencyMs ? `${latencyMs.median}/${latencyMs.worst}` : '',
    ],
  ]);
  const effects = hooks.flatMap(({ id, effects: { wrote = [], called = [] } = {} }) => {
    const lines = [...wrap(wrote).map((line) => ['writes', line]), ...wrap(called).map((line) => ['calls', line])];
    return lines.length > 0 ? `${paint(id, 'bold')}\n${table(lines)}` : [];
  });
  const costs = events.map(({ event, tool, hooks: count, addedMs }) => [
    `${event} ${tool ?? ''}`,
    plural(count, 'hook'),
    `adds ${addedMs} ms`,
  ]);
  return [
    table([['hook', 'self-test', 'inputs', 'refused', 'decisions', 'tested', 'ms, median/worst'], ...rows], ''),
    ...effects,
    table(costs, ''),
  ].filter(Boolean);
}

/** A hook that was not run is never left to look as if it had passed. */
export function shortfalls({ command, hooks }: Report): string[] {
  const isShort = ({ status, selftest, why }: HookResult): boolean =>
    command === 'selftest' ? selftest === 'not-run' : status !== 'checked' || why !== undefined;
  return groupBy(hooks.filter(isShort), ({ status, why }) => `${status} ${why}`).flatMap((group) => {
    const [first] = group;
    const ids = group.slice(0, MOST_NAMES).map(({ id }) => id);
    const names = `${ids.join(', ')}${group.length > ids.length ? ` and ${group.length - ids.length} more` : ''}`;
    const label =
      first?.status === 'checked'
        ? 'Not reached'
        : first?.status !== 'not-run'
          ? 'Cut short'
          : group.every(({ selftest }) => selftest === 'passed')
            ? 'Only self-tested'
            : 'Not run';
    return `${label} (${first?.why}): ${names}`;
  });
}

function share(coverage: CoverageReport | undefined): string {
  return coverage ? `${coverage.decisions.reached}/${coverage.decisions.total}` : '';
}

function mutationScore({ mutants, killed, survived }: NonNullable<HookResult['mutation']>): string {
  const told = killed + survived;
  const rest = mutants > told ? `, and ${mutants - told} more that no input tells apart` : '';
  return `killed ${killed} of ${told}${told > 0 ? ` (${Math.floor((killed / told) * 100)}%)` : ''}${rest}`;
}

function wrap(names: string[]): string[] {
  const lines: string[] = [];
  for (const name of names) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + name.length < WIDTH) lines[lines.length - 1] = `${last}, ${name}`;
    else lines.push(name);
  }
  return lines;
}
