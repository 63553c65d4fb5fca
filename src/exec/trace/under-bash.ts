import { basename } from 'node:path';
import { shebangOf } from '../../discover/scripts/language.ts';
import type { Hook } from '../../discover/types.ts';
import { findProgram } from '../../sandbox/plan/toolchains.ts';
import type { SourceFile, SourceModel } from '../../source/model.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import type { Edit } from '../../support/text/spans.ts';
import { applyEdits } from '../../support/text/spans.ts';

/** With this option, `echo` reads backslashes as it does in dash and in the sh of macOS. */
const BASH = ['bash', '--norc', '-O', 'xpg_echo'];

/** Whether `sh` would read some of the hook's logic: its script, or a command string that does more than start that. */
export function needsBash({ script, wiring }: Hook, model: SourceModel): boolean {
  const { type = 'command', command = '', args } = wiring?.handler ?? {};
  if (type !== 'command' || findProgram('bash').length === 0) return false;
  const hasLogic = !args && (!script || simpleCommands(command).length > 1);
  return hasLogic || shScripts(model).length > 0 || (wiring?.programs.some(isSh) ?? false);
}

/** The same call, with bash wherever `sh` would be started. */
export function argvUnderBash(argv: string[], model: SourceModel): string[] {
  const isShScript = (word: string): boolean => shScripts(model).some((name) => basename(word) === name);
  const [program = '', option, command = ''] = argv;
  if (!isSh(program)) return isShScript(program) ? [...BASH, ...argv] : argv;
  if (option !== '-c') return [...BASH, ...argv.slice(1)];
  const edits = simpleCommands(command).flatMap((call): Edit[] => {
    const [first, second] = wordsOf(call);
    const name = first?.text === 'exec' ? second : first;
    if (name?.type !== 'Word') return [];
    if (isSh(name.value)) return [{ start: name.pos, end: name.end, text: BASH.join(' ') }];
    return isShScript(name.value) ? [{ start: name.pos, end: name.pos, text: `${BASH.join(' ')} ` }] : [];
  });
  return [...BASH, '-c', applyEdits(command, edits)];
}

function shScripts({ files }: SourceModel): string[] {
  const isForSh = ({ source }: SourceFile): boolean => !source.startsWith('#!') || shebangOf(source).some(isSh);
  return files
    .slice(0, 1)
    .filter((file) => file.path && file.language === 'shell' && isForSh(file))
    .map(({ path }) => basename(path));
}

export function isSh(program = ''): boolean {
  return /^(sh|dash)$/.test(basename(program));
}
