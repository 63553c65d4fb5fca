import { join } from 'node:path';
import { sortBy } from 'es-toolkit';
import type { Report } from '../result/types.ts';
import { MAX_BYTES } from '../support/system/read.ts';
import { writeWhole } from '../support/system/write-whole.ts';
import { UserError } from '../support/user-error.ts';
import { staleEntries } from './stale.ts';
import {
  formatStored,
  occursIn,
  readStored,
  type StoredFinding,
  standsFor,
  storedBytes,
  storedFindings,
  withoutInputs,
} from './stored-finding.ts';

export const BASELINE_FILE = 'hook-selftests.baseline.json';
/** People review the baseline, so a larger input is left out of it. */
const MAX_ENTRY_BYTES = 8192;

export interface Acceptance {
  added: StoredFinding[];
  removed: StoredFinding[];
  total: number;
}

export function readBaseline(root: string): StoredFinding[] | undefined {
  return readStored(join(root, BASELINE_FILE), BASELINE_FILE);
}

/** The report without the findings that have been accepted. `wholeProject` says that no hook was left out of the run. */
export function applyBaseline(report: Report, root: string, wholeProject = false): Report {
  const entries = readBaseline(root);
  if (!entries) return report;
  const isAccepted = standsFor(entries);
  const findings = report.findings.filter((finding) => !isAccepted(finding));
  const occurs = occursIn(report.findings);
  const outdated = entries.some((entry) => entry.anyDecision && occurs(entry)) && { isOutdated: true as const };
  const stale = staleEntries(entries, report, root, wholeProject).map(({ id, rule, file }) => ({ id, rule, file }));
  return { ...report, findings, baseline: { accepted: report.findings.length - findings.length, stale, ...outdated } };
}

/** Adds the report's findings, and `more`, to the baseline. Of its entries, only the stale ones are dropped. */
export function acceptFindings(
  report: Report,
  root: string,
  wholeProject: boolean,
  more: StoredFinding[] = [],
): Acceptance {
  let acceptance: Acceptance = { added: [], removed: [], total: 0 };
  writeWhole(join(root, BASELINE_FILE), BASELINE_FILE, () => {
    const old = readBaseline(root) ?? [];
    const removed = staleEntries(old, report, root, wholeProject);
    const occurs = occursIn([...report.findings, ...more]);
    // An entry of version 1 gives way to one for each decision that it has hidden.
    const kept = old.filter((entry) => !removed.includes(entry) && !(entry.anyDecision && occurs(entry)));
    const entries = new Map(kept.map((entry) => [entry.id, entry]));
    const fresh = [...storedFindings(report), ...more].filter(({ id }) => !entries.has(id));
    for (const finding of fresh) entries.set(finding.id, entryFor(finding));
    const added = fresh.filter(({ id }) => !old.some((entry) => entry.id === id));
    acceptance = { added, removed, total: entries.size };
    return withinLimit(formatStored(sortBy([...entries.values()], ['file', 'rule', 'id'])));
  });
  return acceptance;
}

/**
 * The default run finds its own inputs again, but those of `fuzz` are needed to replay them on another machine. What a
 * guard refused is kept for both, since it tells a mended guard from a dead one.
 */
function entryFor(finding: StoredFinding): StoredFinding {
  const bare = withoutInputs(finding);
  const entry = finding.foundBy === 'fuzz' ? finding : { ...bare, refused: finding.refused };
  return storedBytes(entry) <= MAX_ENTRY_BYTES ? entry : bare;
}

function withinLimit(text: string): string {
  if (Buffer.byteLength(text) <= MAX_BYTES) return text;
  throw new UserError(`${BASELINE_FILE}: it would grow past the size limit. Turn the noisiest rules off instead.`);
}
