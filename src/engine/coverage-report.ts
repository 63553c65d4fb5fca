import { sortBy, sumBy } from 'es-toolkit';
import { runSelftest } from '../exec/selftest/run.ts';
import { readTrace } from '../exec/trace/read-trace.ts';
import { tracePlanOf } from '../exec/trace/tracing.ts';
import { describeInput } from '../inputs/subjects.ts';
import type { CoverageReport, DecisionSite, HookResult } from '../result/types.ts';
import { type Campaign, unlessExhausted } from '../search/campaign.ts';
import { Coverage } from '../search/coverage.ts';
import type { Spot } from '../source/spots.ts';
import { placeOfSpot } from '../source/spots.ts';

/** What the search and the self-test have reached, as the report gives it. Nothing for a hook that cannot be traced. */
export async function coverageReport(campaign: Campaign): Promise<Pick<HookResult, 'coverage' | 'selftestCoverage'>> {
  const { coverage, decisions } = campaign;
  if (!coverage.isTraced) return {};
  const tested = await selftestCoverage(campaign).catch(unlessExhausted);
  const unreached = coverage.unreached().map(({ spot }): DecisionSite => ({ ...lineAt(spot), kind: 'refuses' }));
  const report = (own: Coverage): CoverageReport => {
    const sites = [...decisions.values()].map(({ decision, results: [first] }): DecisionSite => {
      const spot = decision.test ?? decision.message ?? decision.exit;
      const place = spot ? lineAt(spot) : { file: campaign.model.files[0]?.file ?? '', line: 1 };
      return {
        ...place,
        kind: decision.kind,
        input: first && own.includes(decision) ? describeInput(first.input) : undefined,
      };
    });
    const all = sortBy([...sites, ...unreached], ['file', 'line']);
    const files = own.lines(coverage).map(({ file, lines }) => {
      const numbers = [...lines.keys()].sort((one, other) => one - other);
      return {
        file: file.file,
        reached: numbers.filter((line) => lines.get(line)),
        missed: numbers.filter((line) => !lines.get(line)),
      };
    });
    const reached = sumBy(files, (one) => one.reached.length);
    return {
      lines: { reached, total: reached + sumBy(files, ({ missed }) => missed.length) },
      decisions: { reached: all.filter(({ input }) => input !== undefined).length, total: all.length },
      files,
      sites: all,
    };
  };
  return { coverage: report(coverage), selftestCoverage: tested && report(tested) };
}

function lineAt(spot: Spot): { file: string; line: number } {
  const { file, line } = placeOfSpot(spot);
  return { file, line };
}

/** From the inputs that the test sends, which the search has run. A test that calls the hook's functions is traced itself. */
async function selftestCoverage(campaign: Campaign): Promise<Coverage | undefined> {
  const { selftest, model, project, hook, results, setup } = campaign;
  if (!selftest || !hook.script || selftest.execution.timedOut) return undefined;
  const coverage = new Coverage(model);
  const sent = new Set(selftest.inputs.map(({ fields }) => JSON.stringify(fields)));
  for (const result of results.filter(({ input }) => sent.has(JSON.stringify(input.fields)))) coverage.add(result);
  if (sent.size > 0 || !results[0] || setup.signal?.aborted) return coverage;

  const options = { timeoutMs: selftest.execution.ms * 5 + 10_000, trace: tracePlanOf(model) };
  const { trace: records = '', exitCode } = await runSelftest(setup.run, project, hook.script, options);
  const { payload } = results[0];
  coverage.add({
    ...results[0],
    decision: undefined,
    trace: readTrace(records, { model, payload, root: project.root, exitCode }),
  });
  return coverage;
}
