import { basename } from 'node:path';
import { shebangOf } from '../../discover/scripts/language.ts';
import type { Hook } from '../../discover/types.ts';
import { findProgram } from '../../sandbox/plan/toolchains.ts';
import type { SourceFile, SourceModel } from '../../source/model.ts';
import { quote } from '../../support/shell/quote.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import type { Edit } from '../../support/text/spans.ts';
import { applyEdits } from '../../support/text/spans.ts';

export const PLAIN_BASH = ['bash', '--norc'];
/** With this option, `echo` reads backslashes as it does in dash and in the sh of macOS. */
const BASH_LIKE_SH = [...PLAIN_BASH, '-O', 'xpg_echo'];

/** With these, Python loads nothing of ours. */
const ISOLATING = /^-[IESsBu]*[IES][IESsBu]*$/;

/** Whether `sh` would read some of the hook's logic: its script, or a command string that does more than start that. */
export function needsBash({ script, wiring }: Hook, model: SourceModel): boolean {
  const { type = 'command', command = '', args } = wiring?.handler ?? {};
  if (type !== 'command' || findProgram('bash').length === 0) return false;
  const hasLogic = !args && (!script || simpleCommands(command).length > 1);
  const words = [command, ...(args ?? []), ...(script ? shebangOf(script.source) : [])].join(' ').split(/\s+/);
  const isIsolated =
    script?.language === 'python' && words.slice(words.findIndex(isPython) + 1).some((word) => ISOLATING.test(word));
  return hasLogic || isIsolated || shScripts(model).length > 0 || (wiring?.programs.some(isSh) ?? false);
}

/** The same call, with bash wherever `sh` would be started, and with a Python that can be traced. */
export function argvUnderBash(argv: string[], model: SourceModel, bash = BASH_LIKE_SH): string[] {
  const [program = '', option, command = ''] = argv;
  if (!isSh(program) || option !== '-c') {
    const { dropped, added } = changeFor(argv, model, bash);
    return [...added, ...argv.slice(dropped)];
  }
  const edits = simpleCommands(command).flatMap((call): Edit[] => {
    const words = wordsOf(call).filter((word, index) => index > 0 || word.text !== 'exec');
    const values = words.map((word) => (word.type === 'Word' ? word.value : word.text));
    const { dropped, added } = changeFor(values, model, bash);
    const [start = 0, end = 0] = [words[0]?.pos, dropped > 0 ? words[dropped - 1]?.end : words[0]?.pos];
    return added.length > 0 ? [{ start, end, text: `${added.map(quote).join(' ')} ` }] : [];
  });
  return [...bash, '-c', applyEdits(command, edits)];
}

/** How many of a call's first words go, and what takes their place. */
function changeFor(
  [program = '', option = '']: string[],
  model: SourceModel,
  bash: string[],
): { dropped: number; added: string[] } {
  const [main] = model.files;
  if (isSh(program)) return { dropped: 1, added: bash };
  if (shScripts(model).includes(basename(program))) return { dropped: 0, added: bash };
  if (isPython(program) && ISOLATING.test(option)) return { dropped: 2, added: [basename(program)] };
  const isMain = main?.language === 'python' && basename(program) === basename(main.path);
  return {
    dropped: 0,
    added: isMain && shebangOf(main.source).some((word) => ISOLATING.test(word)) ? ['python3'] : [],
  };
}

function isPython(program: string): boolean {
  return /^python[\d.]*$/.test(basename(program));
}

function shScripts({ files }: SourceModel): string[] {
  const isForSh = ({ source }: SourceFile): boolean => !source.startsWith('#!') || shebangOf(source).some(isSh);
  const command = files.find(({ path }) => !path)?.source ?? '';
  // The hook's script, and a launcher in front of it.
  return files
    .filter(({ path }, index) => index === 0 || command.includes(basename(path)))
    .filter((file) => file.path && file.language === 'shell' && isForSh(file))
    .map(({ path }) => basename(path));
}

export function isSh(program = ''): boolean {
  return /^(sh|dash)$/.test(basename(program));
}
