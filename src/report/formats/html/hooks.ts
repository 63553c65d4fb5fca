import { withShortPaths } from '../../../inputs/paths.ts';
import type { Finding, HookResult, Report } from '../../../result/types.ts';
import { groupBy } from '../../../support/lists.ts';
import { plural } from '../../../support/text/plural.ts';
import { type Content, markup } from '../../markup.ts';
import { tableSection } from './table.ts';

const NONE = markup`<span class="quiet">–</span>`;

export function hooksSection(hooks: HookResult[], findings: Finding[]): Content {
  const headings = ['Hook and wiring', 'Self-test', 'Inputs', 'Latency', 'Effects', 'Findings'];
  const rows = hooks.map((hook) => [
    wiringOf(hook),
    selftestOf(hook),
    inputsOf(hook),
    latencyOf(hook),
    effectsOf(hook),
    linksTo(findings.filter((finding) => finding.hook === hook.id)),
  ]);
  return tableSection({ id: 'hooks', title: 'Hooks' }, headings, rows);
}

export function eventsSection({ events }: Report): Content {
  const about = 'The hooks of one event run in parallel, so the slowest counts.';
  const rows = events.map(({ event, tool, hooks, addedMs }) => [
    `${event} ${tool ?? ''}`,
    hooks,
    milliseconds(addedMs),
  ]);
  return tableSection({ id: 'events', title: 'Time added to a call', about }, ['Event', 'Hooks', 'Added'], rows);
}

function wiringOf({ id, script, event, wiring }: HookResult): Content {
  const name = markup`<code class="name">${script ?? id}</code>`;
  if (!wiring) return [name, small('not wired')];
  const { matcher, type, command, file, line } = wiring;
  const trigger = markup`${event} ${matcher && markup`<code>${matcher}</code>`} in ${file}:${line}`;
  return [name, small(trigger), small(command ? markup`<code>${command}</code>` : `${type} handler`)];
}

function selftestOf({ selftest, mutation, selftestCoverage }: HookResult): Content {
  const reach =
    selftestCoverage && small(`reaches ${selftestCoverage.decisions.reached} of ${selftestCoverage.decisions.total}`);
  const score = mutation && small(`kills ${mutation.killed} of ${mutation.killed + mutation.survived} mutants`);
  return [markup`<span class="state ${selftest}">${selftest.replace('-', ' ')}</span>`, reach, score];
}

function inputsOf({ status, runs, refusals, why, coverage }: HookResult): Content {
  const state = status !== 'checked' && markup`<span class="state ${status}">${status.replace('-', ' ')}</span> `;
  return [
    state,
    status !== 'not-run' && `${runs} run`,
    refusals > 0 && small(`${refusals}\u00a0refused`),
    coverage && small(`${coverage.decisions.reached} of ${plural(coverage.decisions.total, 'decision')}`),
    why && small(why),
  ];
}

function latencyOf({ latencyMs }: HookResult): Content {
  return latencyMs ? [milliseconds(latencyMs.median), small(`worst\u00a0${milliseconds(latencyMs.worst)}`)] : NONE;
}

function effectsOf({ effects }: HookResult): Content {
  const lines = [
    ...(effects?.wrote ?? []).map((path) => small(markup`writes <code>${withShortPaths(path)}</code>`)),
    ...(effects?.called ?? []).map((program) => small(markup`calls <code>${program}</code>`)),
  ];
  return lines.length > 0 ? lines : NONE;
}

/** One link for each rule, to its first finding. */
function linksTo(findings: Finding[]): Content {
  const links = groupBy(findings, ({ rule }) => rule).map(([first, ...more]) => {
    const count = more.length > 0 && ` ×${more.length + 1}`;
    return markup`<a class="${first?.severity}" href="#finding-${first?.id}">${first?.rule}${count}</a>`;
  });
  return links.length > 0 ? links : NONE;
}

function small(content: Content): Content {
  return markup`<small>${content}</small>`;
}

function milliseconds(ms: number): string {
  return `${Math.round(ms)}\u00a0ms`;
}
