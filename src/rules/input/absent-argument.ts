import { basename } from 'node:path';
import type { Command } from 'unbash';
import type { Wiring } from '../../discover/types.ts';
import { factsOf } from '../../protocol/events.ts';
import type { Campaign } from '../../search/campaign.ts';
import { lineOf, type SourceFile } from '../../source/model.ts';
import { unfedCommands } from '../../support/shell/stdin.ts';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import type { Diagnostic } from '../types.ts';

const READS_STDIN = /stdin|readFile(Sync)?\(0|\b(open\(0|input\(|fileinput)/i;
const PARSES_JSON = /\b(JSON\.parse|json\.loads)\(/;

/** A shell script on a tool event that takes `$1`, is wired with no argument, and starts nothing that could read stdin. */
export function absentArgument({ hook: { script, wiring }, event, model, results }: Campaign): Diagnostic[] {
  const file = model.files.find(({ path, language }) => path === script?.path && language === 'shell');
  if (!file?.outline || !wiring || !factsOf(event).hasTool) return [];
  const commands = simpleCommands(file.source);
  const unfed = unfedCommands(file.source);
  const started = results.flatMap(({ trace }) => trace?.programs.filter(({ asked }) => !asked) ?? []);
  const isAmong = (some: Command[], name = ''): boolean => some.some((one) => one.name?.text === name);
  const mayReadStdin =
    started.some(({ argv: [name] }) => name !== 'dirname' && (isAmong(unfed, name) || !isAmong(commands, name))) ||
    ['read', 'mapfile'].some((name) => isAmong(unfed, name));
  const [use] = firstArgumentIn(file);
  if (!getsNoArgument(wiring, file.path) || mayReadStdin || use === undefined) return [];
  return [
    {
      cause: 'argument',
      message: 'The script takes its data from $1, but the client gives it no argument. So it never does its work.',
      fix: 'Read the JSON on stdin, as in: jq -r .tool_input.file_path.',
      place: file.placeAt(use),
    },
  ];
}

/** A script that parses its first argument as JSON, and has no other way to the payload. */
export function payloadAsArgument({ hook: { script, wiring }, model, decisions }: Campaign): Diagnostic[] {
  const file = model.files.find(({ path }) => path === script?.path);
  if (!file?.outline || !wiring || !getsNoArgument(wiring, file.path) || READS_STDIN.test(model.code)) return [];
  const use =
    file.language === 'shell'
      ? handedToJq(file)
      : file.outline.mentions.find(({ name, start }) => name === 'argv' && PARSES_JSON.test(lineOf(file, start)))
          ?.start;
  if (use === undefined) return [];
  return [
    {
      cause: 'argument',
      severity: decisions.size === 0 ? 'error' : 'warning',
      message: 'The script takes its payload from an argument, but the client gives it none.',
      fix: 'Read the JSON on stdin.',
      place: file.placeAt(use),
    },
  ];
}

/** Where `$1`, or a variable that is set to it, is piped to jq, in a script that leaves its stdin alone. */
function handedToJq(file: SourceFile): number | undefined {
  const uses = firstArgumentIn(file);
  if (uses.length === 0 || unfedCommands(file.source).some(mayTakeStdin)) return undefined;
  const nodes = syntaxNodes(file.source);
  const assignments = nodes.filter((node) => node.type === 'Assignment');
  const feeders = nodes.flatMap((node) =>
    node.type === 'Pipeline' && simpleCommands(node).some(({ name }) => name?.text === 'jq')
      ? (node.commands[0] ?? [])
      : [],
  );
  const isFed = (offset: number): boolean => feeders.some(({ pos, end }) => pos <= offset && offset < end);
  return uses.find((use) => {
    const { name } = assignments.find(({ value }) => value.pos === use || value.pos === use - 1) ?? {};
    return isFed(use) || file.outline?.mentions.some((one) => one.name === name && isFed(one.start));
  });
}

function mayTakeStdin({ name, args }: Command): boolean {
  const program = name?.text ?? '';
  if (program === 'cat') return args.every(({ text }) => text === '-');
  return /^(jq|read|mapfile|source|\.|python[\d.]*|node)$/.test(program);
}

/** The offsets of `$1` outside functions. */
function firstArgumentIn({ source, outline }: SourceFile): number[] {
  const functions = outline?.functions ?? [];
  return syntaxNodes(source).flatMap((node) =>
    (node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion') &&
    /^\$(1|\{1(:?-)?\})$/.test(node.text) &&
    !functions.some(({ start, end }) => start <= node.pos && node.pos < end)
      ? node.pos
      : [],
  );
}

function getsNoArgument({ handler }: Wiring, script: string): boolean {
  const last = simpleCommands(handler.command ?? '')
    .flatMap(wordsOf)
    .at(-1);
  return !handler.args && last !== undefined && last.text.replaceAll(/["']/g, '').endsWith(basename(script));
}
