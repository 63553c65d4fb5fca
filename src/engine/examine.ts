import type { Target } from '../exec/target.ts';
import { controlInput } from '../exec/target.ts';
import type { RunResult, SelftestRun, Unrunnable } from '../exec/types.ts';
import { describeUnrunnable, knownUnrunnable, missingInTrace, whyUnrunnable } from '../exec/unrunnable.ts';
import { ranCanary } from '../inputs/probes/canary.ts';
import type { Input } from '../inputs/types.ts';
import { variationsOf } from '../inputs/variations.ts';
import { CALLER_INPUT, factsOf } from '../protocol/events.ts';
import { mayTake } from '../protocol/tools.ts';
import type { HookResult } from '../result/types.ts';
import { cannotStartAtAll } from '../rules/index.ts';
import { SLOW_MS } from '../rules/input/slow.ts';
import type { Diagnostic, Rule } from '../rules/types.ts';
import { mendedScripts } from '../rules/wiring/start-faults.ts';
import { uninstalledIn, wantedByImport, wantedByLauncher } from '../rules/wiring/uninstalled.ts';
import { STUB_FOLDER } from '../sandbox/scene.ts';
import { BudgetExhausted, type Campaign, unlessExhausted } from '../search/campaign.ts';
import { Search } from '../search/search.ts';
import {
  bareSeeds,
  canaries,
  givenSeeds,
  harmlessSeeds,
  laterCanaries,
  plainerSeeds,
  randomSeeds,
  trimmedSeeds,
  unchainedSeeds,
} from '../search/seeds.ts';
import { keepStubs } from '../search/stubs.ts';
import { anchorOf } from '../source/spots.ts';
import { distinct } from '../support/lists.ts';
import { coverageReport } from './coverage-report.ts';
import type { Triage } from './triage.ts';

/** A hook with few possible inputs is done when this many rounds of `fuzz` have brought no new one. */
const MOST_IDLE_ROUNDS = 20;
const MOST_LACKS = 3;

export type Outcome = Pick<HookResult, 'status' | 'why' | 'coverage' | 'selftestCoverage'>;

export interface Examination {
  rules: Rule[];
  /** It hears of every run through the campaign. */
  triage: Triage;
  tested(): Promise<SelftestRun | undefined>;
  report(rule: Rule, diagnostic: Diagnostic): void;
}

/** Takes one hook through all that runs it: a smoke test, canaries, the search, the rules' experiments, and triage. */
export async function examine(campaign: Campaign, examination: Examination): Promise<Outcome> {
  const { rules, triage, report } = examination;
  const { hook } = campaign;
  const reportUnrunnable = (unrunnable: Unrunnable): void => {
    for (const rule of rules) {
      const diagnostic = rule.checkUnrunnable?.(unrunnable, hook, campaign.project);
      if (diagnostic) report(rule, diagnostic);
    }
  };
  // The static rules have said why.
  if (hook.wiring && cannotStartAtAll(hook.wiring) && !mendedScripts(hook.wiring))
    return { status: 'not-run', why: 'the client cannot start it' };

  const search = new Search(campaign);
  const unrunnable = knownUnrunnable(hook) ?? (await smokeTest(campaign, search).catch(unlessExhausted));
  if (unrunnable) {
    reportUnrunnable(unrunnable);
    return { status: 'not-run', why: describeUnrunnable(unrunnable, hook) };
  }

  await explore(campaign, search, examination).catch(unlessExhausted);
  for await (const [rule, diagnostic] of triage.confirmed(campaign)) report(rule, diagnostic);
  const lacks = lacksOf(campaign);
  for (const lack of lacks) reportUnrunnable(lack);
  return { ...statusOf(campaign, lacks), ...(await coverageReport(campaign)) };
}

/** Sends a harmless input, past the hook's `if`, to learn whether the hook can run here at all. */
async function smokeTest(campaign: Campaign, search: Search): Promise<Unrunnable | undefined> {
  const { hook, project, stubs, installed } = campaign;
  const input = controlInput(campaign, hook);
  const start = async (): Promise<RunResult> => {
    [campaign.control] = await search.seed([input]);
    if (campaign.control) return campaign.control;
    const forced = await campaign.try(campaign.withStubs(input), { force: true, trace: true });
    keepStubs(forced, campaign);
    return forced;
  };
  let started = await start();
  // One stub may open the way to the next missing program.
  const count = (): number => Object.keys({ ...stubs, ...installed }).length;
  for (let known = 0; count() > known && !started.lack?.kind.endsWith('part'); started = await start()) known = count();
  if (started.execution.ms > SLOW_MS)
    campaign.stopped = { status: 'cut-short', why: `each call takes more than ${SLOW_MS / 1000} s` };
  const unrunnable = whyUnrunnable(started, hook, project.root);
  // Other ways through the hook may not come to the write that was denied.
  if (
    unrunnable?.kind === 'shut-out' &&
    !factsOf(campaign.event).holdsAgent &&
    campaign.coverage.unreached().length > 0
  )
    return undefined;
  if (unrunnable || !hook.wiring?.bareCommand || campaign.coverage.isTraced) return unrunnable;
  // "2>/dev/null || true" would make a missing interpreter look like a pass.
  return (await campaign.try(input, { bare: true, force: true })).lack;
}

async function explore(campaign: Campaign, search: Search, { rules, tested, report }: Examination): Promise<void> {
  const sendCanaries = async (inputs: Input[]): Promise<void> => {
    if (!(await campaign.tryAll(inputs, { trace: true })).some(({ execution }) => ranCanary(execution))) return;
    campaign.stopped = { status: 'cut-short', why: 'it executes its input, so it gets nothing destructive' };
    throw new BudgetExhausted();
  };
  await sendCanaries(canaries(campaign));
  await search.seed(harmlessSeeds(campaign));
  campaign.selftest = withSendableInputs(await tested(), campaign.setup);
  await search.seed(givenSeeds(campaign));
  await search
    .run(campaign.isDeep && Number.isFinite(campaign.runsLeft) ? campaign.runsLeft / 2 : 0)
    .catch(unlessExhausted);
  await sendCanaries(laterCanaries(campaign)).catch((error) =>
    campaign.stopped ? Promise.reject(error) : unlessExhausted(error),
  );
  await search
    .seed([...plainerSeeds(campaign), ...unchainedSeeds(campaign), ...bareSeeds(campaign)])
    .catch(unlessExhausted);
  await search.seed(trimmedSeeds(campaign)).catch(unlessExhausted);

  let experiments = [variations(campaign), ...rules.map((rule) => experimentOf(rule, campaign, report))];
  // With a limit on the runs, the order decides who gets them.
  if (!campaign.isDeep) await Promise.all(experiments.map((experiment) => experiment.next()));
  for (
    let round = 0, idle = 0;
    campaign.isDeep && idle < MOST_IDLE_ROUNDS && (round === 0 || campaign.runsLeft > 0);
    round++
  ) {
    const before = campaign.tally.runs;
    const open = [];
    for (const experiment of experiments) if (!(await experiment.next()).done) open.push(experiment);
    experiments = open;
    await search.seed(randomSeeds(campaign, round));
    await search.run();
    idle = campaign.tally.runs === before ? idle + 1 : 0;
  }
}

/** Runs until the rule is done, or has given up its turn. */
async function* experimentOf(rule: Rule, campaign: Campaign, report: Examination['report']): AsyncGenerator<void> {
  try {
    await campaign.tryAll(rule.inputs?.(campaign) ?? []);
    for await (const diagnostic of rule.experiment?.(campaign) ?? []) {
      if (diagnostic) report(rule, diagnostic);
      else yield;
    }
  } catch (error) {
    unlessExhausted(error);
  }
}

/** Each way of answering again, with quotes, new lines and optional fields in the input. */
async function* variations(campaign: Campaign): AsyncGenerator<void> {
  const ways = distinct(
    campaign.examples,
    ({ decision }) => `${decision?.kind} ${decision?.exit && anchorOf(decision.exit)}`,
  );
  await campaign.tryAll(distinct(ways.flatMap(({ input }) => variationsOf(input)))).catch(unlessExhausted);
  yield;
}

/** What the hook needed on some inputs only, or could do without, and did not find here. */
function lacksOf(campaign: Campaign): Unrunnable[] {
  const { results, hook, project } = campaign;
  const lacks = results.flatMap((result): Unrunnable | [] => {
    if (result.input.scene?.without) return [];
    const lack =
      result.lack ?? missingInTrace(result, hook.wiring?.optionalPrograms) ?? uninstalledIn(result, project.root);
    return lack && (lack.kind.startsWith('missing') || !result.input.invented) ? lack : [];
  });
  return distinct(
    [...lacks, ...wantedByLauncher(campaign), ...wantedByImport(campaign)],
    ({ kind, name }) => `${kind} ${name}`,
  ).slice(0, MOST_LACKS);
}

function statusOf({ tally, stopped, stubs, installed, decisions, coverage }: Campaign, [lack]: Unrunnable[]): Outcome {
  if (tally.runs === 0) return { status: 'not-run', why: stopped?.why ?? 'no input that we can make reaches it' };
  const isIdle = decisions.size === 0 && coverage.lines().some(({ lines }) => [...lines.values()].includes(false));
  if (stopped || !lack) return stopped ?? { status: 'checked', why: isIdle ? 'no input made it act' : undefined };
  const isReplaced = [lack.name, `${STUB_FOLDER}/${lack.name}`].some(
    (name) => name && name in { ...stubs, ...installed },
  );
  const stub = isReplaced ? ', so a stub took its place' : '';
  return { status: 'cut-short', why: describeUnrunnable(lack) + stub };
}

function withSendableInputs(run: SelftestRun | undefined, target: Target): SelftestRun | undefined {
  return run && { ...run, inputs: run.inputs.flatMap((input) => completed(input, target)) };
}

/** Tests send only the fields that their hook reads, and also forms that the client never sends. */
function completed({ event, fields }: Input, target: Target): Input[] {
  if (event && event !== target.event) return [];
  const { input: known, hasTool } = factsOf(target.event);
  const isReal = (key: string): boolean => known.includes(key) || CALLER_INPUT.includes(key);
  const real = Object.fromEntries(Object.entries(fields).filter(([key, value]) => isReal(key) && value !== null));
  if (!hasTool) return [{ event: target.event, fields: real }];
  const given = Object.entries(fields.tool_input ?? {});
  const tool_name = fields.tool_name ?? target.tools.find((tool) => mayTake(tool, fields.tool_input));
  const isWhole = given.length > 0 && given.every(([, value]) => value !== null);
  return tool_name && isWhole ? [{ event: target.event, fields: { ...real, tool_name } }] : [];
}
