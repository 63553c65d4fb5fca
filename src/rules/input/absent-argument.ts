import { basename } from 'node:path';
import type { Command } from 'unbash';
import type { Wiring } from '../../discover/types.ts';
import { factsOf } from '../../protocol/events.ts';
import type { Campaign } from '../../search/campaign.ts';
import { lineOf } from '../../source/model.ts';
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
  const nodes = syntaxNodes(file.source);
  const commands = simpleCommands(file.source);
  const unfed = unfedCommands(file.source);
  const started = results.flatMap(({ trace }) => trace?.programs.filter(({ asked }) => !asked) ?? []);
  const isAmong = (some: Command[], name = ''): boolean => some.some((one) => one.name?.text === name);
  const mayReadStdin =
    started.some(({ argv: [name] }) => name !== 'dirname' && (isAmong(unfed, name) || !isAmong(commands, name))) ||
    ['read', 'mapfile'].some((name) => isAmong(unfed, name));
  const { functions } = file.outline;
  const use = nodes.find(
    (node) =>
      (node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion') &&
      /^\$(1|\{1(:?-)?\})$/.test(node.text) &&
      !functions.some(({ start, end }) => start <= node.pos && node.pos < end),
  );
  if (!getsNoArgument(wiring, file.path) || mayReadStdin || !use) return [];
  return [
    {
      cause: 'argument',
      message: 'The script takes its data from $1, but the client gives it no argument. So it never does its work.',
      fix: 'Read the JSON on stdin, as in: jq -r .tool_input.file_path.',
      place: file.placeAt(use.pos),
    },
  ];
}

/** Python or JavaScript that parses its first argument as JSON, and has no other way to the payload. */
export function payloadAsArgument({ hook: { script, wiring }, model, decisions }: Campaign): Diagnostic[] {
  const file = model.files.find(({ path, language }) => path === script?.path && language !== 'shell');
  if (!file?.outline || !wiring || !getsNoArgument(wiring, file.path) || READS_STDIN.test(model.code)) return [];
  const { mentions } = file.outline;
  const use = mentions.find(({ name, start }) => name === 'argv' && PARSES_JSON.test(lineOf(file, start)));
  if (!use) return [];
  return [
    {
      cause: 'argument',
      severity: decisions.size === 0 ? 'error' : 'warning',
      message: 'The script takes its payload from an argument, but the client gives it none.',
      fix: 'Read the JSON on stdin.',
      place: file.placeAt(use.start),
    },
  ];
}

function getsNoArgument({ handler }: Wiring, script: string): boolean {
  const last = simpleCommands(handler.command ?? '')
    .flatMap(wordsOf)
    .at(-1);
  return !handler.args && last !== undefined && last.text.replaceAll(/["']/g, '').endsWith(basename(script));
}
