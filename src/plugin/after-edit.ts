import { rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { check } from '../api/check.ts';
import { commitId, copyCommit } from '../engine/scope/copy-commit.ts';
import type { Finding } from '../result/types.ts';
import { isWithin } from '../support/system/paths.ts';
import { realPath } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { type Affected, affectedBy } from './affected.ts';
import type { Edit } from './edit.ts';
import { knownTo, remember } from './told.ts';

/** The errors and warnings that an edit has brought. Each is returned once to an author, so this cannot keep one busy. */
export async function newFindings(edit: Edit, signal: AbortSignal): Promise<Finding[]> {
  const affected = affectedBy(edit);
  if (!affected) return [];
  const { project, ...wanted } = affected;
  const report = await check({ ...wanted, cwd: project.root, signal });
  if (report.sandboxFailure) throw new UserError(report.sandboxFailure);

  const known = knownTo(edit.author);
  const unknown = report.findings.filter(({ id, severity }) => severity !== 'note' && !known.has(id));
  if (unknown.length === 0) return [];
  const earlier = await idsBefore(edit, affected, signal);
  if (signal.aborted) return [];
  remember(
    edit.author,
    unknown.map(({ id }) => id),
  );
  return unknown.filter(({ id }) => !earlier.includes(id));
}

/** What the same check finds in a copy of the tree with the edit undone. Without git there is no copy. */
async function idsBefore(edit: Edit, { project, paths, ...wanted }: Affected, signal: AbortSignal): Promise<string[]> {
  if (edit.before === undefined || wanted.user) return [];
  const head = commitId(project.root, 'HEAD');
  if (!head) return [];
  const copy = await copyCommit(project, head, () => false);
  try {
    const path = realPath(copy.at(edit.path));
    // A link may lead out of the copy, to the user's own file.
    if (!isWithin(dirname(path), copy.top)) return [];
    rmSync(path, { force: true });
    writeFileSync(path, edit.before, { mode: statSync(edit.path).mode });
    const { findings } = await check({ ...wanted, cwd: copy.at(project.root), paths: paths.map(copy.at), signal });
    return findings.map(({ id }) => id);
  } catch (error) {
    // Before the edit there may have been no hook to check.
    if (error instanceof UserError) return [];
    throw error;
  } finally {
    copy.remove();
  }
}
