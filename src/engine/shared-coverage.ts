import type { CoverageReport, DecisionSite, HookResult } from '../result/types.ts';

/** A script that is wired several times has decisions for each wiring. One that another has reached is not this one's. */
export function withoutOthersDecisions(result: HookResult, all: HookResult[]): HookResult {
  const { id, script, coverage, selftestCoverage } = result;
  const siblings = all.flatMap((other) => (other.id !== id && other.script === script && other.coverage) || []);
  if (!coverage || siblings.length === 0) return result;
  const hasRun = ({ files }: CoverageReport, { file, line }: DecisionSite): boolean =>
    files.some((one) => one.file === file && one.reached.includes(line));
  const isOwn = coverage.sites.map(
    (site) => site.input !== undefined || hasRun(coverage, site) || !siblings.some((other) => hasRun(other, site)),
  );
  const narrowed = (report: CoverageReport): CoverageReport => {
    const sites = report.sites.filter((_, index) => isOwn[index]);
    return { ...report, sites, decisions: { ...report.decisions, total: sites.length } };
  };
  return { ...result, coverage: narrowed(coverage), selftestCoverage: selftestCoverage && narrowed(selftestCoverage) };
}
