import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Handler } from '../../protocol/types.ts';
import { isTooBigToParse } from '../../support/shell/limits.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { staticValue, wordsOf } from '../../support/shell/words.ts';
import { isFile } from '../../support/system/stat.ts';
import { applyEdits } from '../../support/text/spans.ts';
import type { Wiring } from '../types.ts';

/** One person's copy of the project, named in a handler that others share. */
export interface Checkout {
  /** As it is written, with `~` for the home folder. */
  folder: string;
  /** The handler with the project's variable in its place. */
  handler: Handler;
}

/** Where people keep their clones, on a drive of Windows too. A hidden folder holds installed tools. */
const CLONE =
  /^(~|[A-Za-z]:|\/[a-z]|\/(Users|home)\/[^/]+|\/root|\/(Volumes|mnt|workspaces?|srv|data|var\/www))(\/[^./][^/]*)+$/;

const HOME_ON_DRIVE = /^(\w:|\/\w)\/Users\/[^/]+$/;

/** The checkout that a command names or enters: a folder in front of a file that the project holds at the same tail. */
export function checkoutIn(handler: Handler, projectDir: string): Checkout | undefined {
  const { command = '', args } = handler;
  if (handler.type !== 'command' || isTooBigToParse(command)) return undefined;
  const words = args ? [] : simpleCommands(command).flatMap(wordsOf);
  const valueOfWord = (word: (typeof words)[number]): string =>
    withSlashes(staticValue(word, { variables: { HOME: '~' } }) ?? '');
  const paths = args ? [command, ...args].map(withSlashes) : words.map(valueOfWord);
  const holdsScript = paths.some((path) => /^[\w.].*\//.test(path) && isFile(join(projectDir, path)));
  const isClone = (path: string): boolean =>
    CLONE.test(path) && !HOME_ON_DRIVE.test(path) && (holdsScript || isNamedLike(path, projectDir));
  const folder = paths
    .map((path, index) => (paths[index - 1] === 'cd' && isClone(path) ? path : folderOf(path, projectDir)))
    .find(Boolean);
  if (!folder) return undefined;

  const isInside = (path: string): boolean => `${path}/`.startsWith(`${folder}/`);
  const mend = (path: string): string =>
    isInside(withSlashes(path)) ? `\${CLAUDE_PROJECT_DIR}${withSlashes(path).slice(folder.length)}` : path;
  if (args) return { folder, handler: { ...handler, command: mend(command), args: args.map(mend) } };
  const edits = words
    .filter((word) => isInside(valueOfWord(word)))
    .map((word) => {
      const tail = valueOfWord(word)
        .slice(folder.length)
        .replace(/["$`\\]/g, '\\$&');
      return { start: word.pos, end: word.end, text: `"$CLAUDE_PROJECT_DIR${tail}"` };
    });
  return { folder, handler: { ...handler, command: applyEdits(command, edits) } };
}

/** The checkout at the start of a path that a script has. A script names many other folders, so this takes more signs. */
export function checkoutOfPath(
  path: string,
  { projectDir, checkout }: Pick<Wiring, 'projectDir' | 'checkout'>,
): string | undefined {
  const steps = path.startsWith('/') ? path.split('/') : [];
  return steps
    .map((_, index) => [steps.slice(0, index + 1).join('/'), steps.slice(index + 1).filter(Boolean)] as const)
    .find(([folder, tail]) => {
      if (folder === projectDir || folder === checkout?.folder) return true;
      const holdsTail = tail.length > 1 && !tail[0]?.startsWith('.') && existsSync(join(projectDir, ...tail));
      return CLONE.test(folder) && (isNamedLike(folder, projectDir) || holdsTail);
    })?.[0];
}

/** A clone's folder often has more in its name, as in `shop-main`. */
function isNamedLike(folder: string, projectDir: string): boolean {
  const wordsIn = (path: string): string => ` ${basename(path).replace(/[-+. ]/g, ' ')} `;
  return (
    basename(folder) === basename(projectDir) || (wordsIn(projectDir).includes(wordsIn(folder)) && !existsSync(folder))
  );
}

function withSlashes(path: string): string {
  return /^[A-Za-z]:/.test(path) ? path.replaceAll('\\', '/') : path;
}

function folderOf(path: string, projectDir: string): string | undefined {
  if (`${path}/`.startsWith(`${projectDir}/`)) return projectDir;
  const hasSameName = (folder: string): boolean => basename(folder) === basename(projectDir);
  const parts = path.split('/');
  const splits = parts.map((_, index) => [parts.slice(0, index).join('/'), parts.slice(index).join('/')] as const);
  // A bare file name may be the same by chance.
  return splits.find(
    ([folder, tail]) =>
      CLONE.test(folder) &&
      !HOME_ON_DRIVE.test(folder) &&
      (tail.includes('/') || hasSameName(folder)) &&
      isFile(join(projectDir, tail)),
  )?.[0];
}
