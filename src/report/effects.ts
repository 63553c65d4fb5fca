import type { EffectsReport, HookEffects, Sending, Write } from '../effects/types.ts';
import { plural } from '../support/text/plural.ts';
import { withoutEnd } from '../support/text/shorten.ts';
import type { Paint, Style } from './text/paint.ts';

const MOST_ITEMS = 12;
const MOST_LINES = 8;
const LONGEST_LINE = 160;
const LABEL_WIDTH = 11;
const CAVEAT = 'This describes a careless hook. It is no defence against one that hides what it does.';

/** A line, and the lines that go below it. */
interface Item {
  text: string;
  style?: Style;
  details?: string[];
}

export function effectsText({ hooks, notLookedAt }: EffectsReport, paint: Paint): string {
  const concerns = hooks.flatMap(({ id, writes }) =>
    writes.flatMap(({ path, concern }) => (concern ? paint(oneLine(`${id} writes ${path}: ${concern}`), 'red') : [])),
  );
  const sections = [
    concerns,
    ...hooks.map((hook) => hookLines(hook, paint)),
    notLookedAt.length > 0 ? ['Not looked at:', ...notLookedAt.map((part) => `  ${paint(oneLine(part))}`)] : [],
    [CAVEAT],
  ];
  const texts = sections.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${texts.join('\n\n')}\n`;
}

function hookLines(hook: HookEffects, paint: Paint): string[] {
  const { id, plugin, writes, sends, reads, starts, variables } = hook;
  const rows: Record<string, Item[]> = {
    writes: writes.map(writeItem),
    sends: sends.map(sendingItem),
    reads: reads.map((text) => ({ text })),
    starts: starts.map(({ commands: [text = '', ...details] }) => ({ text, details })),
    variables: variables.length > 0 ? [{ text: variables.join(', ') }] : [],
    reached: [{ text: reach(hook) }],
  };
  const lines = Object.entries(rows).flatMap(([label, items]) =>
    atMost(MOST_ITEMS, items, (text): Item => ({ text })).flatMap(({ text, style, details = [] }, index) => [
      `  ${paint((index === 0 ? label : '').padEnd(LABEL_WIDTH), 'dim')}${paint(oneLine(text), style)}`,
      ...atMost(MOST_LINES, details, String).map((line) => ' '.repeat(LABEL_WIDTH + 4) + paint(shortLine(line))),
    ]),
  );
  return [paint(oneLine(plugin ? `${id} (${plugin})` : id), 'bold'), ...lines];
}

function writeItem({ path, change, concern, diff = '' }: Write): Item {
  const details = diff.trimEnd().split('\n').slice(2);
  return {
    text: `${path} (${change})`,
    style: concern ? 'red' : undefined,
    details: details.filter((line) => !/^(@@|\\)/.test(line)),
  };
}

function sendingItem({ host, request, body }: Sending): Item {
  const details = [request ?? [], body?.trimEnd().split('\n') ?? []].flat();
  return { text: host ?? 'a host that the program chooses', style: 'yellow', details };
}

function reach({ runs, why, coverage }: HookEffects): string {
  if (runs === 0) return `nothing: ${why}`;
  const share = coverage
    ? `${coverage.lines.reached} of ${plural(coverage.lines.total, 'line')}`
    : 'it cannot be traced, so it may read and start more';
  return [plural(runs, 'run'), share, why].filter(Boolean).join('; ');
}

function atMost<T>(most: number, items: T[], asItem: (text: string) => T): T[] {
  if (items.length <= most + 1) return items;
  return [...items.slice(0, most), asItem(`and ${items.length - most} more, which --format json lists`)];
}

function shortLine(text: string): string {
  return withoutEnd(oneLine(text), LONGEST_LINE);
}

/** A hook must not be able to forge a line of the report. */
function oneLine(text: string): string {
  return withoutEnd(text.replaceAll('\n', '\\n'), 2 * LONGEST_LINE);
}
