import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { readDocument } from '../support/json/document.ts';
import { gitHookStep } from './git-hook.ts';
import { managerSteps } from './managers.ts';
import type { Step } from './types.ts';
import { workflowStep } from './workflow.ts';

const listed = v.object({ 'hook-selftests': v.string() });
const dependent = v.union([v.object({ devDependencies: listed }), v.object({ dependencies: listed })]);

/** What it takes to have commits and CI checked in the repository at `root`. Writes nothing. */
export function planInit(root: string): Step[] {
  const repository = { root, launcher: launcherFor(root) };
  const managed = managerSteps(repository);
  return [...(managed.length > 0 ? managed : [gitHookStep(repository)]), workflowStep(repository)];
}

/** A project that depends on the tool gets the version that it chose, and never a download. */
function launcherFor(root: string): string {
  if (!v.is(dependent, readDocument(join(root, 'package.json'), 'package.json')?.value))
    return 'npx --yes hook-selftests';
  // Yarn's Plug'n'Play has no node_modules for npx to look in.
  return existsSync(join(root, '.yarnrc.yml')) ? 'yarn run hook-selftests' : 'npx --no -- hook-selftests';
}
