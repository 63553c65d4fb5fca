import { join } from 'node:path';
import type { CheckOptions } from '../engine/options.ts';
import { QUICK_SEED } from '../engine/session.ts';
import type { Report } from '../result/types.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import { isFile } from '../support/system/stat.ts';
import { check } from './check.ts';

/** Enough for every probe of a deep search, and few of its random rounds. */
const DEEP_RUNS = 600;

/** Checks the hooks of these findings again, their inputs first. The report holds those that still occur. */
export async function replay(root: string, findings: StoredFinding[], options: CheckOptions): Promise<Report> {
  const isDeep = findings.some(({ foundBy, rule }) => foundBy === 'fuzz' && rule !== 'guard/bypass');
  const report = await check({
    ...options,
    ...(isDeep && { command: 'fuzz', runs: DEEP_RUNS, seed: QUICK_SEED }),
    ...unwiredScript(root, findings, options),
    only: findings.flatMap(({ hook }) => hook ?? []),
    saved: findings,
    baseline: false,
  });
  const ids = new Set(findings.map(({ id }) => id));
  return { ...report, command: 'replay', findings: report.findings.filter(({ id }) => ids.has(id)) };
}

/** A script that nothing wires may be found only by its name, and gets the event that it had. */
function unwiredScript(root: string, [finding, ...others]: StoredFinding[], { paths }: CheckOptions): CheckOptions {
  if (!finding?.hook || finding.wiredIn || others.length > 0 || paths?.length) return {};
  const { file, input } = finding;
  const path = join(root, file);
  return isFile(path) ? { paths: [path], event: input?.event, tool: input?.fields.tool_name } : {};
}
