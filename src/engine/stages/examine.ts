import { describeObstacle, knownObstacle, lackIn, startObstacle } from '../../exec/obstacle.ts';
import { controlInput } from '../../exec/target.ts';
import type { Unrunnable } from '../../exec/types.ts';
import type { HookResult } from '../../result/types.ts';
import { RULES } from '../../rules/index.ts';
import type { Diagnostic, Rule } from '../../rules/types.ts';
import { savedFindings } from '../../store/saved.ts';
import { inputsOf } from '../../store/stored-finding.ts';
import { asFarAsPossible, untilSpent } from '../lab/budget.ts';
import type { HookLab } from '../lab/lab.ts';
import type { CheckOptions } from '../options.ts';
import { provoke, survey } from './acquaint.ts';
import { explore } from './explore.ts';
import { Judge } from './judge.ts';

const EXECUTES_INPUT = 'it executes its input, so it gets nothing destructive';

export type Outcome = Pick<HookResult, 'status' | 'why'>;

export type Note = (rule: Rule, diagnostic: Diagnostic) => void;

/** Takes one hook through every stage in which it is run. */
export async function examine(campaign: HookLab, rules: Rule[], options: CheckOptions, note: Note): Promise<Outcome> {
  const noteObstacle = (obstacle: Unrunnable): void => {
    for (const rule of rules) {
      const diagnostic = rule.judgeObstacle?.(obstacle, campaign.hook);
      if (diagnostic) note(rule, diagnostic);
    }
  };
  const { wiring } = campaign.hook;
  // The static rules have said why.
  if (wiring && RULES.some((rule) => rule.keepsFromStarting?.(wiring)))
    return { status: 'not-run', why: 'the client cannot start it' };
  const obstacle = await findObstacle(campaign);
  if (obstacle) {
    noteObstacle(obstacle);
    return { status: 'not-run', why: describeObstacle(obstacle) };
  }

  const judge = new Judge(rules, campaign);
  for (const result of campaign.results) judge.hear(result, -1);
  campaign.onTrial = (result, position) => judge.hear(result, position);
  const why = await experiment(campaign, rules, options, note);
  for await (const [rule, diagnostic] of judge.verdicts(options.signal)) note(rule, diagnostic);
  if (judge.lack) noteObstacle(judge.lack);
  for (const rule of rules) for (const diagnostic of rule.conclude?.(campaign) ?? []) note(rule, diagnostic);

  if (campaign.tally.runs === 0) return { status: 'not-run', why: why ?? 'no input that we can make reaches it' };
  return why ? { status: 'cut-short', why } : { status: 'checked' };
}

/** Sends a harmless input, past the hook's `if`, to learn whether the hook can run here at all. */
async function findObstacle(campaign: HookLab): Promise<Unrunnable | undefined> {
  let obstacle = knownObstacle(campaign.hook);
  if (obstacle) return obstacle;
  await asFarAsPossible(async () => {
    const input = controlInput(campaign, campaign.hook);
    campaign.control = await campaign.try(input);
    const started = campaign.control.fired ? campaign.control : await campaign.try(input, { fresh: true, force: true });
    obstacle = startObstacle(started, campaign.project.root);
    // "2>/dev/null || true" would make a missing program look like a pass.
    if (!obstacle && campaign.hook.wiring?.bareCommand)
      obstacle = lackIn(await campaign.try(input, { bare: true, force: true }));
  });
  return obstacle;
}

/** Returns why the hook was cut short, if it was. */
async function experiment(
  campaign: HookLab,
  rules: Rule[],
  options: CheckOptions,
  note: Note,
): Promise<string | undefined> {
  /** Returns whether the hook has turned out to execute its input. */
  const stage = async (name: 'screen' | 'probe' | 'pursue'): Promise<boolean> => {
    for (const rule of rules) {
      for await (const diagnostic of untilSpent(rule[name]?.(campaign))) {
        note(rule, diagnostic);
        if (rule.screen) return true;
      }
    }
    return false;
  };

  const executesInput = await stage('screen');
  await asFarAsPossible(() => survey(campaign));
  await campaign.awaitSelftest();
  if (executesInput) return EXECUTES_INPUT;

  const stored = options.saved ?? (campaign.depth === 'deep' ? savedFindings(campaign.project.root) : []);
  const saved = stored.filter(({ hook }) => hook === campaign.hook.id);
  for (const rule of rules) {
    const own = saved.filter((finding) => finding.rule === rule.id);
    for await (const diagnostic of untilSpent(rule.recheck?.(campaign, own))) note(rule, diagnostic);
  }
  await asFarAsPossible(() => provoke(campaign, inputsOf(saved)));
  if (await stage('probe')) return EXECUTES_INPUT;
  await stage('pursue');
  if (campaign.depth === 'deep') {
    const wasLate = campaign.budget.isOver;
    for await (const [rule, diagnostic] of explore(campaign, rules)) {
      note(rule, diagnostic);
      options.onProgress?.({ type: 'kinds', hook: campaign.hook.id, tried: campaign.tables.kinds?.length ?? 0 });
    }
    if (wasLate) return campaign.budget.cutShort ?? 'the time was up before the deep search began';
  }
  return campaign.budget.shortfall;
}
