import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasScriptExtension } from '../discover/scripts/language.ts';
import type { Hook, Project } from '../discover/types.ts';
import { HOME } from '../sandbox/types.ts';
import { modelOf } from '../source/model.ts';
import { remembered } from '../support/remember.ts';
import { askGit } from '../support/system/git.ts';
import type { Missing } from './unrunnable.ts';
import { isUnbuilt } from './unrunnable.ts';

/** Names that projects give to their own modules, and that no package has. */
const LOCAL_MODULE =
  /^(_\w+|lib|utils?|common|shared|helpers?|hooks?|(hook|guard)_\w+|\w+_(utils?|helpers?|common|lib))$/;
/** How many commits are searched for a part that is gone. */
const MOST_COMMITS = 500;

const answersOf = remembered((_hook: Hook) => new Map<string, boolean>());

/** Whether a name that was not found is a module or shell function of the project, and not something to install. */
export function isOwnPart(missing: Missing, hook: Hook, project: Project): boolean {
  const answers = answersOf(hook);
  const answer =
    answers.get(missing.name) ??
    (missing.kind === 'missing-library' ? isOwnModule : isOwnFunction)(missing.name, hook, project);
  answers.set(missing.name, answer);
  return answer;
}

function isOwnModule(name: string, { script }: Hook): boolean {
  const [top = ''] = name.split('.');
  if (!script || /script$/.test(script.language)) return false;
  const isBeside = [top, `${top}.py`].some((one) => existsSync(join(dirname(script.path), one)));
  const paths = [`:(glob)**/${top}.py`, `:(glob)**/${top}/__init__.py`];
  return isBeside || LOCAL_MODULE.test(top) || wasCommitted(dirname(script.path), ['--', ...paths]);
}

function isOwnFunction(name: string, hook: Hook, project: Project): boolean {
  const { script } = hook;
  if (!script || isUnbuilt(name)) return false;
  if (name.includes('/')) return !name.startsWith('/') && !name.startsWith(HOME) && hasScriptExtension(name);
  const { files } = modelOf(hook, project);
  const isCalled = files.some(
    ({ language, path, outline }) => path && language === 'shell' && outline?.mentions.some((one) => one.name === name),
  );
  if (!isCalled) return false;
  const isDefined = files.some(({ outline }) => outline?.functions.some((one) => one.name === name));
  const word = name.replace(/\W/g, '.');
  const definition = `^[[:space:]]*(function +${word}([^[:alnum:]_]|$)|${word} *\\(\\))`;
  const folder = dirname(script.path);
  const isInFolder = askGit(folder, ['grep', '-lE', '--untracked', definition, '--', '.']) !== undefined;
  return (
    isDefined ||
    isInFolder ||
    wasCommitted(folder, [`-G${definition}`, '--', ...files.flatMap(({ path }) => (path ? dirname(path) : []))])
  );
}

function wasCommitted(folder: string, filter: string[]): boolean {
  const oldest = askGit(folder, ['rev-list', '--max-count=1', `--skip=${MOST_COMMITS}`, 'HEAD'])?.trim();
  return Boolean(
    askGit(folder, [
      'log',
      '-1',
      '--format=%h',
      '--no-ext-diff',
      '--no-textconv',
      'HEAD',
      ...(oldest ? [`^${oldest}`] : []),
      ...filter,
    ]),
  );
}
