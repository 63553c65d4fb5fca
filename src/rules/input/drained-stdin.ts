import { basename } from 'node:path';
import type { Command } from 'unbash';
import { jqCall } from '../../exec/trace/jq.ts';
import type { ProgramCall } from '../../exec/trace/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { SourceFile } from '../../source/model.ts';
import { linesOf } from '../../source/spots.ts';
import { hasOwnInput, unfedCommands } from '../../support/shell/stdin.ts';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import type { Diagnostic } from '../types.ts';

/** Two programs that each read all of stdin, in one script or in two. The first leaves nothing for the second. */
export function drainedStdin({ hook: { wiring }, model, results }: Campaign): Diagnostic[] {
  const own = [...(wiring?.started.map(({ script }) => script.path) ?? [model.files[0]?.path]), ''];
  const files = model.files.filter(
    ({ path, language, outline }) => own.includes(path) && language === 'shell' && outline,
  );
  const nodes = syntaxNodes(wiring?.handler.command ?? '');
  const isFed = nodes.some((node) => node.type === 'Pipeline' || (node.type === 'Command' && hasOwnInput(node)));
  // A command string that feeds its scripts may give each a stdin of its own.
  const groups = isFed ? files.map((file) => [file]) : [files];
  for (const readers of groups.map((group) => group.flatMap(readersOfStdin))) {
    for (const { trace, input } of readers.length > 0 ? results : []) {
      const [first, second] = (trace?.programs ?? []).flatMap(
        (call) => readers.find((reader) => !call.asked && !call.missing && isCallOf(reader, call)) ?? [],
      );
      if (!first || !second || input.scene?.without) continue;
      const isOneScript = first.file === second.file;
      const earlier = isOneScript ? `An earlier ${first.name}` : `${basename(first.file.path)} runs first and`;
      return [
        {
          cause: 'stdin is used up',
          severity: isOneScript ? 'warning' : undefined,
          message: `${earlier} reads all of stdin, so this ${isOneScript ? second.name : 'script'} gets an empty payload.`,
          fix: isOneScript
            ? 'Read it once, with input=$(cat), and hand that on: jq ... <<<"$input".'
            : 'Wire each script as a handler of its own, or keep stdin in a variable and pipe it to each.',
          place: second.file.placeAt(second.offset),
          input,
        },
      ];
    }
  }
  return [];
}

interface Reader {
  file: SourceFile;
  offset: number;
  name: string;
  /** The lines that bash may give for it. */
  lines: number[];
}

/** One that only throws the rest away, as in `cat >/dev/null`, loses nothing. */
function readersOfStdin(file: SourceFile): Reader[] {
  const commands = simpleCommands(file.source);
  const unfed = unfedCommands(file.source);
  if (commands.some((one) => one.name?.text === 'exec' && hasOwnInput(one))) return [];
  const linesAround = ({ pos, end }: Command): number[] => linesOf(file, pos, end);
  const readsAll = ({ name, args, redirects }: Command): boolean =>
    redirects.every((one) => one.type !== 'Redirect' || one.descriptor || one.target?.text !== '/dev/null') &&
    takesStdin([name?.text ?? '', ...args.map(({ text }) => text)]);
  // A trace tells only the line, which a fed call of the same program may share.
  const fed = commands.filter((one) => !unfed.some(({ pos }) => pos === one.pos));
  const isAlone = (command: Command): boolean =>
    !fed.some(
      (one) =>
        one.name?.text === command.name?.text && linesAround(one).some((line) => linesAround(command).includes(line)),
    );
  return unfed
    .filter((command) => readsAll(command) && isAlone(command))
    .map((command) => ({ file, offset: command.pos, name: command.name?.text ?? '', lines: linesAround(command) }));
}

function isCallOf({ file, name, lines }: Reader, { argv, path, line }: ProgramCall): boolean {
  return argv[0] === name && takesStdin(argv) && path === file.path && lines.includes(line);
}

function takesStdin([name, ...args]: string[]): boolean {
  if (name !== 'jq') return name === 'cat' && args.every((word) => word === '-');
  const { files, hasInput } = jqCall(args);
  return hasInput && files.length === 0 && args.some((word) => !word.startsWith('-'));
}
