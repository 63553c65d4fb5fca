import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../support/user-error.ts';
import { addToScript } from './add-to-script.ts';
import { addToYaml } from './add-to-yaml.ts';
import { editFile } from './edit-file.ts';
import type { Repository, Step } from './types.ts';

const LEFTHOOK_FILES = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((stem) =>
  ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((extension) => `${stem}.${extension}`),
);

/** A step for each manager of git hooks that the repository uses. */
export function managerSteps(repository: Repository): Step[] {
  return [preCommit, husky, lefthook].flatMap((manager) => manager(repository) ?? []);
}

function preCommit({ root, launcher }: Repository): Step | undefined {
  const file = firstExisting(root, ['.pre-commit-config.yaml', '.pre-commit-config.yml']);
  if (!file) return undefined;
  // git sets GIT_INDEX_FILE for a commit alone, so `pre-commit run --all-files` checks every hook.
  const entry = `sh -c '${launcher} \${GIT_INDEX_FILE:+--changed} "$@"' --`;
  const hook = { id: 'hook-selftests', name: 'hook-selftests', entry, language: 'system' };
  const hooks = [{ ...hook, pass_filenames: false, always_run: true }];
  return editFile(root, {
    file,
    change: (text = '') => addToYaml(text, ['repos'], [{ repo: 'local', hooks }]),
    byHand: `Add a local hook with always_run, without pass_filenames, and with the entry: ${entry}`,
    next: 'Run `pre-commit install`, if you have not yet.',
  });
}

function husky({ root, launcher }: Repository): Step | undefined {
  if (!firstExisting(root, ['.husky'])) return undefined;
  return editFile(root, {
    file: '.husky/pre-commit',
    change: (text) => addToScript(text, `${launcher} --changed`),
    byHand: `Have it run: ${launcher} --changed`,
    executable: true,
  });
}

function lefthook({ root, launcher }: Repository): Step | undefined {
  const file = firstExisting(root, LEFTHOOK_FILES);
  if (!file) return undefined;
  const run = `${launcher} --changed`;
  return editFile(root, {
    file,
    change(text = '') {
      if (!/\.ya?ml$/.test(file)) throw new UserError('It is not YAML.');
      return addToYaml(text, ['pre-commit', 'commands'], { 'hook-selftests': { run } });
    },
    byHand: `Add a pre-commit command that runs: ${run}`,
    next: 'Run `lefthook install`, if you have not yet.',
  });
}

function firstExisting(root: string, files: string[]): string | undefined {
  return files.find((file) => existsSync(join(root, file)));
}
