import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { parseDocument } from 'yaml';
import { quote } from '../support/shell/quote.ts';
import { askGit, entriesOf } from '../support/system/git.ts';
import { attempt, readText } from '../support/system/read.ts';
import { isFolder } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { addToYaml } from './add-to-yaml.ts';
import { editFile, runsTheTool } from './edit-file.ts';
import { GIT_HOOKS, gateCommands } from './gate.ts';
import { hookText, scriptStep } from './git-hook.ts';
import { OLD_COMMAND, OLD_ENTRY, replaceInYaml } from './repair.ts';
import type { Repository, Step } from './types.ts';

const LEFTHOOK_FILES = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((stem) =>
  ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((extension) => `${stem}.${extension}`),
);

/** A manager of git hooks that the repository has settings for. */
export interface Manager {
  name: string;
  steps: Step[];
  /** Whether git starts it in this clone. */
  isActive: boolean;
  /** The command that makes it so. */
  install: string;
}

export function findManagers(repository: Repository): Manager[] {
  return [preCommit, husky, lefthook].flatMap((manager) => manager(repository) ?? []);
}

function preCommit(repository: Repository): Manager | undefined {
  const { root } = repository;
  const installed = /hook-impl .*--config=([^\s')]+)/.exec(hookText(repository, 'pre-commit'))?.[1];
  const file = firstExisting(root, [installed ?? '.pre-commit-config.yaml', '.pre-commit-config.yml']);
  if (!file) return undefined;
  // Git sets GIT_INDEX_FILE for a commit alone, so `pre-commit run --all-files` checks every hook.
  const entry = (options = ''): string =>
    `sh -c ${quote(gateCommands(repository, `\${GIT_INDEX_FILE:+--staged}${options} "$@"`).join('; '))} --`;
  const change = (text = ''): string => {
    if (runsTheTool(text)) return replaceInYaml(text, OLD_ENTRY, entry);
    const hook = { id: 'hook-selftests', name: 'hook-selftests', entry: entry(), language: 'system' };
    const hooks = [{ ...hook, pass_filenames: false, always_run: true, ...stagesFor(text) }];
    return addToYaml(text, ['repos'], [{ repo: 'local', hooks }]);
  };
  const byHand = `Add a local hook with always_run, without pass_filenames, and with the entry: ${entry()}`;
  return {
    name: 'pre-commit',
    steps: [editFile(root, { file, change, byHand })],
    isActive: installed !== undefined || /\b(pre-commit run|prek)\b/.test(scriptInUse(repository)),
    install: `pre-commit install${file === '.pre-commit-config.yaml' ? '' : ` --config ${quote(file)}`}`,
  };
}

/** Stages are named only where the defaults are wrong, since pre-commit 3.2 renamed them. */
function stagesFor(text: string): { stages?: string[] } {
  const document = parseDocument(text);
  if (!document.has('default_stages') && !document.has('default_install_hook_types')) return {};
  const hasOldNames = /"(commit|push|merge-commit)"/.test(JSON.stringify(document.get('default_stages') ?? []));
  return { stages: hasOldNames ? ['commit', 'merge-commit'] : GIT_HOOKS };
}

function husky(repository: Repository): Manager | undefined {
  const { root, hooksFolder } = repository;
  const folder = huskyFolderInUse(repository) ?? huskyFolderAtHand(root);
  if (!folder) return undefined;
  return {
    name: 'husky',
    steps: GIT_HOOKS.map((name) => scriptStep(repository, join(folder, name))),
    isActive: folder === huskyFolderInUse(repository) && isFolder(hooksFolder),
    install: `husky${folder === join(root, '.husky') ? '' : ` ${quote(relative(root, folder))}`}`,
  };
}

/** Husky 9 points git at `FOLDER/_`, which it writes anew at each install. Husky 8 points it at the folder itself. */
function huskyFolderInUse({ hooksFolder }: Repository): string | undefined {
  const folder = basename(hooksFolder) === '_' ? dirname(hooksFolder) : hooksFolder;
  const isHuskys = basename(folder) === '.husky' || firstExisting(folder, ['_/h', '_/husky.sh']) !== undefined;
  return isHuskys ? folder : undefined;
}

function huskyFolderAtHand(root: string): string | undefined {
  const tracked = entriesOf(askGit(root, ['ls-files', '-z', '*/.husky/pre-commit'])).map(dirname);
  return ['.husky', ...tracked].map((folder) => join(root, folder)).find(isFolder);
}

function lefthook(repository: Repository): Manager | undefined {
  const file = firstExisting(repository.root, LEFTHOOK_FILES);
  if (!file) return undefined;
  const run = (options = ''): string => gateCommands(repository, `--staged${options}`).join('; ');
  const change = (before = ''): string => {
    let text = replaceInYaml(before, OLD_COMMAND, run);
    if (text === before && runsTheTool(text)) return text;
    if (!/\.ya?ml$/.test(file)) throw new UserError('It is not YAML.');
    for (const name of GIT_HOOKS) {
      const section = JSON.stringify(parseDocument(text).get(name) ?? null);
      if (!runsTheTool(section)) text = addToYaml(text, [name, 'commands'], { 'hook-selftests': { run: run() } });
    }
    return text;
  };
  return {
    name: 'lefthook',
    steps: [editFile(repository.root, { file, change, byHand: `Add a pre-commit command that runs: ${run()}` })],
    isActive: /\blefthook\b/.test(scriptInUse(repository)),
    install: 'lefthook install',
  };
}

/** The text of what git runs before a commit. One manager may start another. */
function scriptInUse(repository: Repository): string {
  const behindHusky = join(huskyFolderInUse(repository) ?? repository.hooksFolder, 'pre-commit');
  return hookText(repository, 'pre-commit') + (attempt([], () => readText(behindHusky)) ?? '');
}

function firstExisting(root: string, files: string[]): string | undefined {
  return files.find((file) => existsSync(join(root, file)));
}
