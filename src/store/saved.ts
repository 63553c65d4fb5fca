import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';
import type { Report } from '../result/types.ts';
import { MAX_BYTES } from '../support/system/read.ts';
import { writeWhole } from '../support/system/write-whole.ts';
import {
  formatStored,
  occursIn,
  readStored,
  type StoredFinding,
  storedBytes,
  storedFindings,
} from './stored-finding.ts';

const MAX_SAVED = 1000;

/** What `fuzz` has found in this project, the newest first. */
export function savedFindings(root: string): StoredFinding[] {
  const path = savedPath(root);
  // A state folder that cannot be reached, as in many containers, holds nothing.
  return (existsSync(path) && readStored(path, path)) || [];
}

/** Adds a run's findings to the saved ones. A mended one stays, to be tried again, until newer ones need its room. */
export function saveFindings(root: string, report: Report): void {
  const found = storedFindings(report);
  if (found.length === 0) return;
  const occurs = occursIn(report.findings);
  const path = savedPath(root);
  writeWhole(path, path, () =>
    formatStored(whatFits([...found, ...savedFindings(root).filter((entry) => !occurs(entry))])),
  );
}

/** Outside the project, so that no run changes it and the same tree gives the same report. */
export function savedPath(root: string): string {
  const digest = hash('sha256', root).slice(0, 12);
  const name = basename(root)
    .replace(/[^\w.-]/g, '_')
    .slice(0, 40);
  return join(stateFolder(), `${name}-${digest}`, 'findings.json');
}

export function stateFolder(): string {
  const given = process.env.XDG_STATE_HOME ?? '';
  return join(isAbsolute(given) ? given : join(homedir(), '.local', 'state'), 'hook-selftests');
}

function whatFits(findings: StoredFinding[]): StoredFinding[] {
  let room = MAX_BYTES;
  return findings.slice(0, MAX_SAVED).filter((finding) => {
    const size = storedBytes(finding);
    if (size > room) return false;
    room -= size;
    return true;
  });
}
