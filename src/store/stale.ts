import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../result/types.ts';
import type { StoredFinding } from './stored-finding.ts';
import { occursIn } from './stored-finding.ts';

/** The entries that this run would have found if they still occurred. In doubt, an entry is not stale. */
export function staleEntries(
  entries: StoredFinding[],
  report: Report,
  root: string,
  wholeProject: boolean,
): StoredFinding[] {
  if (report.command !== 'check' || report.interrupted || report.sandboxFailure) return [];
  const occurs = occursIn(report.findings);
  const statuses = new Map(report.hooks.map(({ id, status }) => [id, status]));
  const inspected = new Set(
    report.hooks.filter(({ status }) => status === 'checked').map(({ wiring }) => wiring?.file),
  );
  const unreadable = new Set(report.problems.map(({ file }) => file));
  const faulty = new Set(report.findings.filter(({ hook }) => hook === null).map(({ file }) => file));
  const isOwn = (file: string): boolean => !/^[~/]/.test(file);
  const wasRead = (file: string): boolean => wholeProject && isOwn(file) && existsSync(join(root, file));

  return entries.filter((entry) => {
    const { hook, file, wiredIn, foundBy } = entry;
    if (occurs(entry) || unreadable.has(file)) return false;
    if (isOwn(file) && !existsSync(join(root, file)) && !statuses.has(hook ?? '')) return true;
    if (hook === null) return inspected.has(file) || wasRead(file);
    if (statuses.has(hook)) return statuses.get(hook) === 'checked' && foundBy === 'check';
    // The hook is gone from its wiring, unless a fault of that file only hides it.
    return wiredIn !== undefined && wasRead(wiredIn) && !faulty.has(wiredIn) && !unreadable.has(wiredIn);
  });
}
