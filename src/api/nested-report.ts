import { mapKeys } from 'es-toolkit';
import type { NestedScope } from '../engine/scope/nested.ts';
import { pathFromTop } from '../report/path-from-top.ts';
import type { CoverageReport, Report } from '../result/types.ts';

/** One report for both, in which paths and hook ids are the outer project's. A finding keeps its id. */
export function addNestedReport(outer: Report, nested: Report, { folder, outerIds }: NestedScope): Report {
  const outerPath = (file: string): string => pathFromTop(file, { folder });
  const moved = <T extends { file: string }>(item: T): T => ({ ...item, file: outerPath(item.file) });
  const outerId = (id: string): string => outerIds.get(id) ?? id;

  const withOuterPaths = (coverage?: CoverageReport): CoverageReport | undefined =>
    coverage && { ...coverage, files: coverage.files.map(moved), sites: coverage.sites.map(moved) };

  const hooks = nested.hooks.map((hook) => ({
    ...hook,
    id: outerId(hook.id),
    script: hook.script && outerPath(hook.script),
    coverage: withOuterPaths(hook.coverage),
    selftestCoverage: withOuterPaths(hook.selftestCoverage),
    wiring: hook.wiring && moved(hook.wiring),
  }));
  const findings = nested.findings.map((finding) => ({
    ...moved(finding),
    hook: finding.hook && outerId(finding.hook),
  }));
  const baseline = nested.baseline && {
    ...outer.baseline,
    ...nested.baseline,
    accepted: (outer.baseline?.accepted ?? 0) + nested.baseline.accepted,
    stale: [...(outer.baseline?.stale ?? []), ...nested.baseline.stale.map(moved)],
  };
  return {
    ...outer,
    sandbox: outer.sandbox ?? nested.sandbox,
    sandboxFailure: outer.sandboxFailure ?? nested.sandboxFailure,
    interrupted: outer.interrupted || nested.interrupted,
    hooks: [...outer.hooks, ...hooks],
    findings: [...outer.findings, ...findings],
    sources: nested.sources
      ? { ...outer.sources, ...mapKeys(nested.sources, (_, file) => outerPath(file)) }
      : outer.sources,
    events: [...outer.events, ...nested.events],
    baseline: baseline ?? outer.baseline,
  };
}
