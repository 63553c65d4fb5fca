import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { discover } from '../discover/discover.ts';
import { skippedLine } from '../discover/nothing-found.ts';
import { isWithin } from '../support/system/paths.ts';
import { findDependency } from './dependency.ts';
import { gitHookStep, gitPath, hookText, planGitHooks } from './git-hook.ts';
import { findManagers } from './managers.ts';
import { OLD_LINE } from './repair.ts';
import type { Plan, Repository } from './types.ts';
import { planWorkflow } from './workflow.ts';

/** What it takes to have commits and CI checked in the repository at `root`. Writes nothing. */
export function planInit(root: string, cwd: string, source?: string): Plan {
  const hooksFolder = gitPath(root, '--git-path', 'hooks');
  const repository = { root, hooksFolder, dependency: findDependency(root, cwd) };
  const plans = [...planGate(repository), planWorkflow(repository, source)];
  return {
    steps: plans.flatMap(({ steps }) => steps),
    notes: [...plans.flatMap(({ notes }) => notes), ...notesOnSkipping(root, cwd), ...notesOnInstalling(repository)],
  };
}

function planGate(repository: Repository): Plan[] {
  const managers = findManagers(repository);
  const isManaged = managers.some(({ isActive }) => isActive);
  // Settings that a manager has left behind must not draw the gate away from the hook that git does run.
  const hasOwnHook = !isManaged && hookText(repository, 'pre-commit') !== '';
  const managed = managers.map(({ name, steps, isActive, install }): Plan => {
    const consequence = isManaged || hasOwnHook ? '' : ', so no commit is checked yet';
    return {
      steps,
      notes: isActive ? [] : [`Git does not use ${name} in this clone${consequence}. \`${install}\` turns it on.`],
    };
  });
  if (managers.length === 0 || hasOwnHook) return [...managed, planGitHooks(repository)];

  // pre-commit goes on running the hook that it found, under this name.
  const hasOldGate = OLD_LINE.test(hookText(repository, 'pre-commit.legacy'));
  return hasOldGate ? [...managed, { steps: [gitHookStep(repository, 'pre-commit.legacy')], notes: [] }] : managed;
}

/** The gate starts at the top, from where a project in a folder such as `templates` is not checked. */
function notesOnSkipping(root: string, cwd: string): string[] {
  const around = discover({ cwd: root }).skipped.filter((folder) => isWithin(cwd, join(root, folder)));
  return around.map((folder) => `The gate does not check this project. ${skippedLine(folder)}`);
}

function notesOnInstalling({ root, dependency }: Repository): string[] {
  if (dependency) return [];
  const folders = [join(root, 'node_modules/.bin'), ...(process.env.PATH ?? '').split(delimiter)];
  const isFound = folders.some((folder) => existsSync(join(folder, 'hook-selftests')));
  return [
    isFound
      ? 'No package.json here depends on hook-selftests, so everyone who commits needs it on PATH.'
      : 'hook-selftests is neither a dependency nor on PATH, so the gate refuses every commit until you install it.',
  ];
}
