import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { discover } from '../discover/discover.ts';
import { narrow } from '../discover/select.ts';
import type { Project } from '../discover/types.ts';
import { dependenciesIn } from '../discover/uses/dependencies.ts';
import { type CommitCopy, copyCommit } from '../engine/scope/copy-commit.ts';
import { isGuard } from './guards.ts';

/** Today's tree, with the guards of a commit. */
export interface OldTree {
  project: Project;
  /** The counterparts of the paths that the user has named. */
  named: string[];
  remove(): void;
}

/** Only what guards are made of is rolled back, so that no verdict differs because the rest of the project has changed. */
export async function oldTree(today: Project, commit: string, named: string[], user?: boolean): Promise<OldTree> {
  const projectIn = ({ at, borrowed }: CommitCopy): Project => {
    const cwd = at(today.root);
    mkdirSync(cwd, { recursive: true });
    return { ...narrow(discover({ cwd, paths: [cwd], user }), named.map(at)), borrowed };
  };

  const whole = await copyCommit(today, commit, () => true);
  const parts = new Set(partsOf(today));
  try {
    const old = projectIn(whole);
    for (const path of partsOf(old)) parts.add(join(today.root, relative(whole.at(today.root), path)));
  } finally {
    whole.remove();
  }
  const copy = await copyCommit(today, commit, (path) => parts.has(path));
  return { project: projectIn(copy), named: named.map(copy.at), remove: copy.remove };
}

function partsOf(project: Project): string[] {
  const dependencies = project.hooks.filter(isGuard).map(dependenciesIn(project));
  return [...project.wiringFiles.map(({ path }) => path), ...dependencies.flatMap(({ files }) => files)];
}
