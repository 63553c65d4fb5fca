import { join } from 'node:path';
import { sortBy } from 'es-toolkit';
import type { Report } from '../result/types.ts';
import { MAX_BYTES } from '../support/system/read.ts';
import { writeWhole } from '../support/system/write-whole.ts';
import { UserError } from '../support/user-error.ts';
import { staleEntries } from './stale.ts';
import {
  formatStored,
  readStored,
  type StoredFinding,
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
  const accepted = new Set(entries.map(({ id }) => id));
  const findings = report.findings.filter(({ id }) => !accepted.has(id));
  const stale = staleEntries(entries, report, root, wholeProject).map(({ id, rule, file }) => ({ id, rule, file }));
  return { ...report, findings, baseline: { accepted: report.findings.length - findings.length, stale } };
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
    const entries = new Map(old.map((entry) => [entry.id, entry]));
    for (const { id } of removed) entries.delete(id);
    const added = [...storedFindings(report), ...more].filter(({ id }) => !entries.has(id));
    for (const finding of added) entries.set(finding.id, entryFor(finding));
    acceptance = { added, removed, total: entries.size };
    return withinLimit(formatStored(sortBy([...entries.values()], ['file', 'rule', 'id'])));
  });
  return acceptance;
}

/** The default run finds its own inputs again, but those of `fuzz` are needed to replay them on another machine. */
function entryFor(finding: StoredFinding): StoredFinding {
  return finding.foundBy === 'fuzz' && storedBytes(finding) <= MAX_ENTRY_BYTES ? finding : withoutInputs(finding);
}

function withinLimit(text: string): string {
  if (Buffer.byteLength(text) <= MAX_BYTES) return text;
  throw new UserError(`${BASELINE_FILE}: it would grow past the size limit. Turn the noisiest rules off instead.`);
}
