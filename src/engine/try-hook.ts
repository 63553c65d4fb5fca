import type { Hook } from '../discover/types.ts';
import type { RunResult } from '../exec/types.ts';
import type { Finding, HookResult } from '../result/types.ts';
import type { Diagnostic, Rule } from '../rules/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { withItsData } from './as-if-mended/data.ts';
import { withStandIn } from './as-if-mended/launcher.ts';
import type { AssumedMend } from './as-if-mended/mend.ts';
import { withItsCheckout, withProgramsOnPath } from './as-if-mended/paths.ts';
import { mendsOfWiring } from './as-if-mended/wiring.ts';
import { type CampaignOptions, campaignFor } from './campaigns.ts';
import { examine } from './examine.ts';
import type { Findings } from './findings/finding.ts';
import type { Session } from './session.ts';
import { Triage } from './triage.ts';

const MOST_MENDS = 3;
/** Of a hook that is tried several times, only the last time tells what is out of reach. */
const UNEXERCISED = 'guard/unexercised';

export interface Trial extends Pick<CampaignOptions, 'tested' | 'limits'> {
  rules: Rule[];
  findings: Findings;
}

/** One campaign, and what has come of it. */
interface Attempt {
  result: Partial<HookResult>;
  campaign?: Campaign;
  seen: [Rule, Diagnostic][];
}

/** Sends one hook its inputs. Where something keeps it from its work, it is tried again as if that were mended. */
export async function tryHook(session: Session, hook: Hook, trial: Trial): Promise<Partial<HookResult>> {
  const { command = 'check', asItIs } = session.options;
  const mayMend = command === 'check' && !asItIs;
  const mends = mayMend ? mendsOfWiring(hook) : [];
  let last = await attempt(session, hook, trial, mends);
  let result = mends.length > 0 ? withCoverageOf(last.result, {}) : last.result;

  while (mayMend && last.campaign && mends.length < MOST_MENDS) {
    const faults = trial.findings.of(hook).filter(({ id }) => !mends.some(({ of }) => of.includes(id)));
    const mend = await nextMend(last.campaign, last, faults);
    const next = mend && (await attempt(session, hook, trial, [...mends, mend]));
    if (!mend || !next || next.result.status === 'not-run') break;
    mends.push(mend);
    last = next;
    result = mends.some(({ isFault }) => isFault) ? withCoverageOf(next.result, result) : next.result;
  }

  for (const [rule, diagnostic] of last.seen.filter(([{ id }]) => id === UNEXERCISED))
    trial.findings.add(rule, diagnostic, last.campaign?.hook, last.campaign?.setup.guessed);
  const hasEnded = result.status === 'checked' || result.status === 'cut-short';
  return mends[0] && hasEnded ? { ...result, status: 'cut-short', why: mends[0].why } : result;
}

async function nextMend(campaign: Campaign, last: Attempt, faults: Finding[]): Promise<AssumedMend | undefined> {
  const onPath = withProgramsOnPath(campaign, faults);
  if (last.result.status === 'not-run') return onPath ?? withStandIn(campaign, faults);
  const diagnostics = last.seen.map(([, diagnostic]) => diagnostic);
  return campaign.stopped
    ? undefined
    : (onPath ?? withItsData(campaign, faults, diagnostics) ?? withItsCheckout(campaign, faults));
}

/** What a hook refuses, writes and costs is reported as the client would see it. */
function withCoverageOf(
  { status, why, coverage, runs = 0 }: Attempt['result'],
  real: Attempt['result'],
): Attempt['result'] {
  return { ...real, status, why, coverage, runs: runs + (real.runs ?? 0) };
}

async function attempt(session: Session, hook: Hook, trial: Trial, mends: AssumedMend[]): Promise<Attempt> {
  const { findings, tested, limits } = trial;
  const rules = trial.rules.filter(({ id }) => id === UNEXERCISED || mends.every(({ judges }) => judges.test(id)));
  const triage = new Triage(rules);
  const onRun = (result: RunResult, isNew: boolean): void =>
    void (isNew && triage.observe(result, campaign as Campaign));
  const campaign = await campaignFor(session, mends.at(-1)?.hook ?? hook, { tested, limits, onRun, mends });
  const seen: Attempt['seen'] = [];
  if (typeof campaign === 'string') return { result: { status: 'not-run', why: campaign }, seen };

  const known = mends.length > 0 ? findings.of(hook) : [];
  const report = (rule: Rule, diagnostic: Diagnostic): void => {
    // A field within a phantom has the same mend.
    const isKnown = known.some((one) => one.rule === rule.id && `${diagnostic.cause}.`.startsWith(`${one.cause}.`));
    seen.push([rule, diagnostic]);
    if (rule.id !== UNEXERCISED && !isKnown)
      findings.add(rule, behind(mends, rule, diagnostic), campaign.hook, campaign.setup.guessed);
    session.options.onProgress?.({ type: 'kinds', hook: hook.id, tried: campaign.tables.kinds?.length ?? 0 });
  };
  const outcome = await examine(campaign, { rules, triage, tested, report });
  const result = { event: campaign.event, why: undefined, ...outcome, ...campaign.tally.figures(), ...campaign.tables };
  return { result, campaign, seen };
}

/** What no real call has shown is a warning at most. */
function behind([mend]: AssumedMend[], rule: Rule, diagnostic: Diagnostic): Diagnostic {
  if (!mend) return diagnostic;
  const severity = (diagnostic.severity ?? rule.severity) === 'note' ? 'note' : 'warning';
  return { ...diagnostic, severity, assumed: true, message: `${diagnostic.message} (${mend.caveat})` };
}
