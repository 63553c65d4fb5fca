import { basename } from 'node:path';
import type { Command } from 'unbash';
import { factsOf } from '../../protocol/events.ts';
import type { Campaign } from '../../search/campaign.ts';
import { unfedCommands } from '../../support/shell/stdin.ts';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import type { Diagnostic } from '../types.ts';

/** A shell script on a tool event that takes `$1`, is wired with no argument, and starts nothing that could read stdin. */
export function absentArgument({ hook: { script, wiring }, event, model, results }: Campaign): Diagnostic[] {
  const file = model.files.find(({ path, language }) => path === script?.path && language === 'shell');
  if (!file?.outline || !wiring || wiring.handler.args || !factsOf(event).hasTool) return [];
  const words = simpleCommands(wiring.handler.command ?? '').flatMap(wordsOf);
  const isBare = words.at(-1)?.text.replaceAll(/["']/g, '').endsWith(basename(file.path));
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
  if (!isBare || mayReadStdin || !use) return [];
  return [
    {
      cause: 'argument',
      message: 'The script takes its data from $1, but the client gives it no argument. So it never does its work.',
      fix: 'Read the JSON on stdin, as in: jq -r .tool_input.file_path.',
      place: file.placeAt(use.pos),
    },
  ];
}
