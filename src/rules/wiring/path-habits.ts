import { join, relative, resolve } from 'node:path';
import { callsOf } from '../../discover/command/calls.ts';
import type { Wiring } from '../../discover/types.ts';
import { isTooBigToParse } from '../../support/shell/limits.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import { isWithin } from '../../support/system/paths.ts';
import { realPath } from '../../support/system/stat.ts';

const HOLDS_A_FOLDER =
  /^\$\{?(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|PWD)\b|^(\$\(|`)\s*(pwd\b|git rev-parse --show-toplevel)/;
const ELSEWHERE = '/elsewhere';

/** An expansion in the command string that the shell splits where the project's path has a space. */
export function unquotedFolder({ handler }: Wiring): string | undefined {
  const { command = '', args } = handler;
  const commands = args || isTooBigToParse(command) ? [] : simpleCommands(command);
  return commands
    .filter(({ name }) => name?.value !== 'echo' && name?.value !== 'printf')
    .flatMap(wordsOf)
    .flatMap((word) => (word.type === 'Word' && word.parts) || [])
    .find(({ type, text }) => type.endsWith('Expansion') && HOLDS_A_FOLDER.test(text))?.text;
}

/** A script that the command finds only from the project's root, by its path from there. */
export function relativeScript({ handler, started, projectDir }: Wiring): string | undefined {
  const calls = callsOf(handler, ELSEWHERE, { CLAUDE_PROJECT_DIR: '/project' });
  return calls
    .filter(({ words, runner }) => words[runner] !== 'yarn')
    .flatMap(({ words, target, cwd }) => (cwd && words[target] ? [resolve(cwd, words[target])] : []))
    .filter((path) => isWithin(path, ELSEWHERE))
    .map((path) => relative(ELSEWHERE, path))
    .find((path) => started.some(({ script }) => script.path === realPath(join(projectDir, path))));
}

/** The agent can have changed its folder before any event but these. */
export function startsAtRoot({ event, matcher }: Wiring): boolean {
  return event === 'Setup' || (event === 'SessionStart' && matcher === 'startup');
}
