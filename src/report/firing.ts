import type { TracedLine } from '../fire/path.ts';
import type { ClientOpinion, Firing, HandlerFiring } from '../fire/types.ts';
import { withShortPaths } from '../inputs/paths.ts';
import { describeInput } from '../inputs/subjects.ts';
import { factsOf } from '../protocol/events.ts';
import type { Answer, Effect } from '../protocol/types.ts';
import { HOME } from '../sandbox/types.ts';
import { plural } from '../support/text/plural.ts';
import { withoutEnd } from '../support/text/shorten.ts';
import { type Paint, painter, type Style } from './text/paint.ts';

type Row = [label: string, text: string | false | undefined, style?: Style];

const MOST_LINES = 12;
const LONGEST_LINE = 500;
const STYLES: Partial<Record<Effect, Style>> = { proceed: 'green', allow: 'green', ask: 'yellow', defer: 'yellow' };

/** What came of an event, for people. */
export function firingText(firing: Firing, paint: Paint = painter()): string {
  const { event, input, payload, handlers, faults } = firing;
  const subject = describeInput({
    event,
    fields: { ...input, ...(payload.tool_input && { tool_input: payload.tool_input }) },
  });
  const sections = [
    paint(subject.startsWith(event) ? subject : `${event}: ${subject}`, 'bold'),
    faults.map(({ file, line, message }) => paint(`${file}:${line}: ${message}.`, 'red')).join('\n'),
    handlers.length === 0 && `No handler is wired to ${event}.`,
    handlers
      .filter(isQuiet)
      .map((handler) => `${heading(handler, paint)}  no output`)
      .join('\n'),
    ...handlers.filter((handler) => !isQuiet(handler)).map((handler) => handlerText(handler, paint)),
    rows(outcomeRows(firing), '', paint),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

/** It ran and had nothing to say, which takes one line. */
function isQuiet({ answer, effect, notes, wrote, called, trace }: HandlerFiring): boolean {
  const deeds = [...notes, ...called, ...wrote.filter(isNoCache)];
  return effect === 'proceed' && answer?.exitCode === 0 && isSilent(answer) && deeds.length === 0 && !trace;
}

function isSilent({ stdout, stderr }: Answer): boolean {
  return stdout.trim() + stderr.trim() === '';
}

function isNoCache(path: string): boolean {
  return !path.startsWith(`${HOME}/.cache/`);
}

function heading({ id, file, line, fired, notRun }: HandlerFiring, paint: Paint): string {
  const status = notRun ? paint('not run', 'yellow') : fired ? paint('fired', 'cyan') : paint('not fired', 'dim');
  return `${status}  ${paint(id, 'bold')}  ${paint(`${file}:${line}`, 'dim')}`;
}

function handlerText(handler: HandlerFiring, paint: Paint): string {
  const { runs, why, answer, effect, notes, called, type } = handler;
  const wrote = handler.wrote.filter(isNoCache);
  const ending = answer?.timedOut ? 'out of time' : type === 'http' ? 'responded' : `exit ${answer?.exitCode}`;
  const details: Row[] = [
    ['runs', runs, 'dim'],
    ['why', why],
    ['answer', answer && `${ending} after ${answer.ms} ms${isSilent(answer) ? ', with no output' : ''}`],
    [type === 'http' ? 'body' : 'stdout', answer?.stdout],
    [type === 'http' ? 'failure' : 'stderr', answer?.stderr],
    ['wrote', wrote.length > 0 && `${wrote.join(', ')} (thrown away)`, 'dim'],
    ['called', called.length > 0 && `${called.join(', ')} (stand-ins took the calls)`, 'dim'],
    ['effect', effect, effect && (STYLES[effect] ?? 'red')],
    ...notes.map((note): Row => ['note', note, 'yellow']),
  ];
  return `${heading(handler, paint)}\n${rows(details, '  ', paint)}${handler.trace ? traceText(handler.trace, paint) : ''}`;
}

function traceText(lines: TracedLine[], paint: Paint): string {
  if (lines.length === 0) return '\n  trace    Its code cannot be traced.';
  const shown = lines.flatMap(({ file, line, source, notes }, index) => [
    ...(file === lines[index - 1]?.file ? [] : [`  ${paint(file.replaceAll('\n', ' '), 'bold')}`]),
    paint(`${String(line).padStart(8)} | ${withoutEnd(source, 120)}`, 'dim'),
    ...notes.map(
      (note) =>
        `${' '.repeat(11)}${paint(withShortPaths(withoutEnd(note, LONGEST_LINE)).replaceAll('\n', '\\n'), 'cyan')}`,
    ),
  ]);
  return `\n${shown.join('\n')}`;
}

function outcomeRows(firing: Firing): Row[] {
  const { effect, reason, toModel, updatedInput, handlers, rounds, client } = firing;
  const unknown = handlers.filter(({ notRun }) => notRun).length;
  const isTold = toModel.some((passage) => passage.includes(reason ?? ''));
  return [
    ['Rounds', rounds && roundsText(rounds)],
    ['Client', `${effect}: ${consequence(firing)}.`, STYLES[effect] ?? 'red'],
    ['', unknown > 0 && `${plural(unknown, 'handler')} could not be run here, and may change that.`, 'yellow'],
    ['Reason', !isTold && reason],
    ['Input', updatedInput && `becomes ${JSON.stringify(updatedInput)}`],
    ['Model', toModel.length > 0 ? `is told:\n${toModel.join('\n')}` : 'is told nothing by the hooks.'],
    ['Checked', client && opinionText(client), client?.result === 'agrees' ? 'green' : 'yellow'],
  ];
}

function consequence({ event, effect, prevents }: Firing): string {
  const { refused = 'it is refused', refusal, hasTool, holdsAgent } = factsOf(event);
  const isPending = hasTool && refusal === 'block';
  const words: Record<Effect, string> = {
    proceed: 'it goes on as it would without hooks',
    allow: 'it goes ahead without asking the user, unless a permission rule forbids that',
    ask: 'the user is asked first',
    defer: 'the run ends with the call left pending',
    block: refused,
    feedback: refused,
    halt: prevents
      ? `${refused}, and the turn ends`
      : `${isPending ? 'the tool still runs, and then ' : ''}the turn ends`,
  };
  if (effect === 'proceed' && holdsAgent) return 'no hook holds the agent back';
  return effect === 'proceed' && isPending
    ? 'no hook stops the call, so the usual permission check decides'
    : words[effect];
}

/** Such as "1 to 3: block, 4: proceed". */
function roundsText(rounds: NonNullable<Firing['rounds']>): string {
  const starts = rounds.flatMap(({ effect }, index) => (effect === rounds[index - 1]?.effect ? [] : index));
  const stretches = starts.map((start, index) => {
    const end = starts[index + 1] ?? rounds.length;
    return `${end > start + 1 ? `${start + 1} to ` : ''}${end}: ${rounds[start]?.effect}`;
  });
  return `${stretches.join(', ')}. The last is shown.`;
}

function opinionText({ version, result, why }: ClientOpinion): string {
  if (result === 'agrees') return `Claude Code ${version} does the same.`;
  if (result === 'not-tried') return `Not with Claude Code ${version}: ${why}.`;
  return `Claude Code ${version} disagrees with our model, and the result above is its own: ${why}.`;
}

function rows(list: Row[], indent: string, paint: Paint): string {
  const width = 9;
  const shown = list.flatMap(([label, text, style]) => {
    const lines = text ? excerpt(text) : [];
    return lines.map((line, index) =>
      `${indent}${(index === 0 ? label : '').padEnd(width)}${paint(line, style)}`.trimEnd(),
    );
  });
  return shown.join('\n');
}

function excerpt(text: string): string[] {
  const lines = text.trim() ? withShortPaths(text.trimEnd()).split(/\r?\n/) : [];
  const cut = lines.slice(0, MOST_LINES).map((line) => withoutEnd(line, LONGEST_LINE));
  return lines.length > MOST_LINES ? [...cut, `… ${plural(lines.length - MOST_LINES, 'more line')}`] : cut;
}
