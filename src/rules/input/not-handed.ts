import { basename } from 'node:path';
import type { Command } from 'unbash';
import { factsOf } from '../../protocol/events.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { SourceFile } from '../../source/model.ts';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import type { Diagnostic } from '../types.ts';

// A shell script that waits for data which its command string does not hand it.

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

/** Two scripts in a row that each read all of stdin. The first leaves nothing for the second. */
export function drainedStdin({ hook: { wiring }, model, results }: Campaign): Diagnostic[] {
  const nodes = syntaxNodes(wiring?.handler.command ?? '');
  const isFed = nodes.some((node) => node.type === 'Pipeline' || (node.type === 'Command' && hasOwnInput(node)));
  if (!wiring || isFed) return [];
  const readers = wiring.started.flatMap(({ script }) => {
    const file = model.files.find(({ path, language }) => path === script.path && language === 'shell');
    const cat = file && catOfStdin(file);
    return file && cat ? { file, place: file.placeAt(cat.pos) } : [];
  });
  for (const { trace, input } of results) {
    const [first, second] = readers.filter(({ file, place }) =>
      trace?.programs.some(
        ({ argv, path, line }) => argv.join() === 'cat' && path === file.path && line === place.line,
      ),
    );
    if (!first || !second) continue;
    return [
      {
        cause: 'stdin is used up',
        message: `${basename(first.file.path)} runs first and reads all of stdin, so this script gets an empty payload.`,
        fix: 'Wire each script as a handler of its own, or keep stdin in a variable and pipe it to each.',
        place: second.place,
        input,
      },
    ];
  }
  return [];
}

function catOfStdin({ source }: SourceFile): Command | undefined {
  return unfedCommands(source).find(({ name, args }) => name?.text === 'cat' && args.length === 0);
}

/** Those that get the script's own stdin. */
function unfedCommands(source: string): Command[] {
  const nodes = syntaxNodes(source);
  const piped = nodes.flatMap((node) => (node.type === 'Pipeline' ? node.commands.slice(1) : []));
  return nodes.filter((node) => node.type === 'Command').filter((node) => !hasOwnInput(node) && !piped.includes(node));
}

function hasOwnInput({ redirects }: Command): boolean {
  return redirects.some((one) => one.type !== 'Redirect' || one.operator === '<');
}
