import { basename, resolve } from 'node:path';
import { memoize } from 'es-toolkit';
import { callsOf } from '../../inputs/commands/calls.ts';
import type { Payload } from '../../protocol/types.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { SourceFile, SourceModel } from '../../source/model.ts';
import type { SourceLine } from '../../source/spots.ts';
import { statementKey } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { staticValue } from '../../support/shell/words.ts';
import { equality, membership, textTest } from './comparisons.ts';
import { ASKS_FOR_PROGRAM, noteShellCommand } from './shell-commands.ts';
import { offsetOf, statusOf } from './shell-flow.ts';
import type { ShellCommand } from './shell-records.ts';
import { shellCommands } from './shell-records.ts';
import { tracePlanOf } from './tracing.ts';
import type { Comparison, ProgramCall, Trace } from './types.ts';

/** What the records of one run are read against. */
export interface TraceContext {
  model: SourceModel;
  payload: Payload;
  /** The absolute folder that `@PROJECT@` stands for. */
  root: string;
  exitCode: number;
}

/** The records of all tracers, as one trace. */
export function readTrace(records: string, context: TraceContext): Trace {
  const trace: Trace = { lines: [], comparisons: [], limits: [], reads: [], programs: [], hosts: [], errors: [] };
  const pathOf = memoize((traced: string) => sourcePath(traced, context));
  const all = records.split('\x1e').slice(1);
  const commands = shellCommands(all, tracePlanOf(context.model).expansions, context.exitCode);
  const fileOf = ({ script }: ShellCommand): SourceFile | undefined =>
    context.model.files.find(({ path }) => path === pathOf(script));
  for (const command of commands.values()) {
    const file = fileOf(command);
    command.offset = file && offsetOf(command, file);
  }
  // Code that is given to an interpreter as text belongs to the line that does so.
  let caller: SourceLine = { path: '', line: 1 };
  for (const [index, record] of all.entries()) {
    const command = commands.get(index);
    if (command) {
      const path = pathOf(command.script);
      // In a trap of the hook's own, bash goes on showing the command before it.
      const isStale = command.offset === undefined && command.text === command.previous?.text;
      if (path === undefined || isStale) continue;
      caller = command.script ? { path, line: command.line } : caller;
      const file = fileOf(command);
      const { offset } = command;
      const start = file?.path && offset !== undefined ? file.placeAt(offset) : undefined;
      trace.lines.push(start ? { path, line: start.line, column: start.column - 1 } : caller);
      noteShellCommand(trace, caller, file ? { ...command, status: statusOf(command, file) } : command, context);
      continue;
    }
    const [kind, file, line, ...details] = parsed(record);
    const path = typeof file === 'string' ? pathOf(file) : undefined;
    if (path !== undefined) note(trace, String(kind), path ? { path, line: Number(line) } : caller, details, context);
  }
  const lastTimes = (sites: SourceLine[]): SourceLine[] => distinct(sites.toReversed(), statementKey).reverse();
  return { ...trace, lines: lastTimes(trace.lines), reads: distinct(trace.reads) };
}

/** A hook that is killed may leave half a record. */
function parsed(record: string): unknown[] {
  try {
    return record.startsWith('[') ? JSON.parse(record) : [];
  } catch {
    return [];
  }
}

/** The path of the file that a tracer names. Empty for code that is in no file, and undefined for another's program. */
function sourcePath(traced: string, { model: { files }, root }: TraceContext): string | undefined {
  if (/^(<.*>|environment|main|)$/.test(traced)) return '';
  if (/^\d+$/.test(traced)) return files[Number(traced)]?.path;
  const path = resolve(
    root,
    traced.replace(PROJECT, () => root),
  );
  const known = files.find((one) => one.path === path) ?? files.find((one) => basename(one.path) === basename(path));
  return known?.path ?? (traced.startsWith(PROJECT) ? path : undefined);
}

function note(trace: Trace, kind: string, site: SourceLine, details: unknown[], context: TraceContext): void {
  const [first, second, third] = details;
  const [text, other] = [String(first ?? ''), String(second ?? '')];
  const compare = (...comparisons: Omit<Comparison, keyof SourceLine>[]): void =>
    void trace.comparisons.push(...comparisons.map((one) => ({ ...site, ...one })));
  switch (kind) {
    case 'line':
      trace.lines.push(typeof first === 'number' ? { ...site, column: first } : site);
      break;
    case 'regex':
    case 'glob':
    case 'prefix':
    case 'suffix':
    case 'contains':
      if (typeof second === 'string') compare(textTest(kind, text, second, third === true, context.model));
      break;
    case 'equal':
      if (text !== other || isKnownText(text, context)) compare(equality(text, other, context.model));
      break;
    case 'member':
      compare(...membership([text], textsIn(second), context.model));
      break;
    case 'overlap':
      compare(...membership(textsIn(first), textsIn(second), context.model));
      break;
    case 'limit':
      trace.limits.push({ ...site, value: Number(first), limit: Number(second) });
      break;
    case 'file':
      trace.reads.push({
        ...site,
        kind: other === 'folder' || other === 'glob' || other === 'link' ? other : 'file',
        name: text,
      });
      break;
    case 'variable':
      trace.reads.push({ ...site, kind, name: text });
      break;
    case 'field':
      trace.reads.push({ ...site, kind, name: text, keys: textsIn(second) });
      break;
    case 'program':
      trace.programs.push(
        orQuestion({ ...site, argv: textsIn(first), missing: second === true, asked: third === 'asked' }),
      );
      break;
    case 'shell':
      for (const { words } of callsOf(text)) {
        const argv = words.map((word) => staticValue(word) ?? word.text);
        trace.programs.push(orQuestion({ ...site, argv, missing: false }));
      }
      break;
    case 'network':
      trace.hosts.push(text);
      break;
    case 'unloaded':
      trace.unloaded ??= text;
      break;
    case 'error':
      trace.errors.push({ ...site, text });
  }
}

/** A call of `which` asks for another program. Its answer is not seen, so that one is taken to be missing. */
function orQuestion(call: ProgramCall): ProgramCall {
  return ASKS_FOR_PROGRAM.test(call.argv.join(' '))
    ? { ...call, argv: call.argv.slice(-1), missing: true, asked: true }
    : call;
}

/** Any other is the hook's own, such as a lock's random mark, and would be a new outcome in each run. */
function isKnownText(text: string, { model, payload }: TraceContext): boolean {
  return !/\d/.test(text) || model.hasToken(text) || JSON.stringify(payload).toLowerCase().includes(text.toLowerCase());
}

function textsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.map(String) : [];
}
