import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CheckOptions } from '../engine/options.ts';
import { QUICK_SEED } from '../engine/session.ts';
import { refuses } from '../exec/reading/outcome.ts';
import type { Finding, Report } from '../result/types.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import { standsFor } from '../store/stored-finding.ts';
import { isFile } from '../support/system/stat.ts';
import { check } from './check.ts';
import { fire } from './fire.ts';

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
  const isStored = standsFor(findings);
  // A rule that has been edited is another decision, but the same input still shows the same fault.
  const hasSameInput = (found: Finding): boolean =>
    findings.some(
      ({ rule, hook, input }) =>
        rule === found.rule && hook === found.hook && isDeepStrictEqual(input?.fields, found.input),
    );
  return {
    ...report,
    command: 'replay',
    findings: report.findings.filter((found) => isStored(found) || hasSameInput(found)),
  };
}

/** Whether the hook still refuses what a finding says it refuses. A guard that is dead has no bypass either. */
export async function stillRefuses(
  { rule, hook, refused }: StoredFinding,
  report: Report,
  options: CheckOptions,
): Promise<boolean> {
  if (!hook || report.hooks.length === 0) return true;
  if (refused) return refuses({ ...(await fire(refused, { ...options, hook })), brokenField: undefined });
  return (
    !/^guard\/(bypass|other-tool|fails-open|needs-tool)$/.test(rule) ||
    report.hooks.some(({ refusals }) => refusals > 0)
  );
}

/** A script that nothing wires may be found only by its name, and gets the event that it had. */
function unwiredScript(root: string, [finding, ...others]: StoredFinding[], { paths }: CheckOptions): CheckOptions {
  if (!finding?.hook || finding.wiredIn || others.length > 0 || paths?.length) return {};
  const { file, input } = finding;
  const path = join(root, file);
  return isFile(path) ? { paths: [path], event: input?.event, tool: input?.fields.tool_name } : {};
}
