import type { Hook } from '../discover/types.ts';
import { relatedFiles } from '../discover/uses/related.ts';
import { executorFor } from '../exec/executor.ts';
import { whyNotContacted } from '../exec/http.ts';
import { targetOf } from '../exec/target.ts';
import type { SelftestRun } from '../exec/types.ts';
import { factsOf, isEventName } from '../protocol/events.ts';
import { cannotStartAtAll } from '../rules/index.ts';
import type { CampaignSetup } from '../search/campaign.ts';
import { Campaign } from '../search/campaign.ts';
import { peersOf } from '../search/peers.ts';
import { DEEP, QUICK } from '../search/profile.ts';
import { modelOf } from '../source/model.ts';
import { savedFindings } from '../store/saved.ts';
import { settingsFor } from '../store/settings.ts';
import { type AssumedMend, withAssumedMends } from './as-if-mended/mend.ts';
import { inThisCheckout, withMendedScripts } from './as-if-mended/wiring.ts';
import { examine } from './examine.ts';
import type { Session } from './session.ts';
import { sharedRuns } from './shared-runs.ts';
import { Triage } from './triage.ts';

export interface CampaignOptions {
  /** Only a script that nothing wires waits for it here. */
  tested(): Promise<SelftestRun | undefined>;
  limits?: CampaignSetup['limits'];
  onRun?: CampaignSetup['onRun'];
  mends?: AssumedMend[];
}

/** A campaign for the hook, or why it gets no inputs. */
export async function campaignFor(
  session: Session,
  wired: Hook,
  { tested, limits, onRun, mends = [] }: CampaignOptions,
): Promise<Campaign | string> {
  const { project, options, sandbox, seed } = session;
  const hook = inThisCheckout(wired);
  const reason = whyNotTried(hook, session);
  if (reason) return reason;
  const { script, wiring } = hook;
  const target = wiring
    ? targetOf(hook, modelOf(hook, project).code, [], options)
    : targetOf(hook, script?.source ?? '', (await tested())?.inputs ?? [], options);
  if (!target) return 'nothing wires it, and nothing in it shows an event: name one with --event';
  if (factsOf(target.event).hasTool && target.tools.length === 0) return 'no tool that we know reaches it';

  const profile = options.command === 'fuzz' ? DEEP : QUICK;
  const saved = options.saved ?? (profile === DEEP ? savedFindings(project.root) : []);
  const whole = { ...project, hooks: session.allHooks() };
  const own = withMendedScripts(sharedRuns(session, wired), hook);
  return new Campaign({
    ...{ ...target, project, hook, profile, seed, limits },
    corpus: session.corpus(),
    settings: settingsFor(session.settings, hook),
    executor: withAssumedMends(executorFor(own, whole, hook, options.warm !== false), mends),
    peers: peersOf(hook, whole, sandbox.run),
    run: sandbox.run,
    saved: saved.filter((finding) => finding.hook === hook.id),
    signal: options.signal,
    onRun(result, isNew) {
      options.onProgress?.({ type: 'ran', hook: hook.id });
      if (isNew) options.onRun?.(hook, result);
      onRun?.(result, isNew);
    },
  });
}

/** A hook's campaign after its search, for the commands that build on what it does. Or why it cannot be tried. */
export async function searched(session: Session, hook: Hook, selftest?: SelftestRun): Promise<Campaign | string> {
  const tested = async (): Promise<SelftestRun | undefined> => selftest;
  const campaign = await campaignFor(session, hook, { tested });
  if (typeof campaign === 'string') return campaign;
  if (hook.wiring && cannotStartAtAll(hook.wiring)) return 'the client cannot start it';
  const { status, why } = await examine(campaign, { rules: [], triage: new Triage([]), tested, report() {} });
  return status === 'not-run' || campaign.stopped ? (why ?? campaign) : campaign;
}

function whyNotTried({ script, wiring }: Hook, { allHooks, project, options }: Session): string | undefined {
  if (wiring?.inactive) return wiring.inactive;
  if (wiring && !isEventName(wiring.event)) return `${wiring.event} is not an event that we know`;
  if (wiring?.handler.type === 'http') return whyNotContacted(wiring.handler, options.http);
  if (wiring && wiring.handler.type !== 'command') return `a ${wiring.handler.type} hook is only read`;
  if (wiring || options.event) return undefined;
  const caller = allHooks().find(
    (other) =>
      other.wiring && other.script && relatedFiles(other.script, project).some(({ path }) => path === script?.path),
  );
  return caller && `it is a helper of ${caller.script?.file}`;
}
