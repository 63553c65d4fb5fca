import type { HookResult } from '../../result/types.ts';
import { RULES } from '../../rules/index.ts';
import type { Observation, Rule } from '../../rules/types.ts';
import { savedFindings } from '../../store/saved.ts';
import { inputsOf } from '../../store/stored-finding.ts';
import { describeObstacle, knownObstacle, lackIn, startObstacle } from '../../trial/obstacle.ts';
import { controlInput } from '../../trial/target.ts';
import type { Obstacle } from '../../trial/types.ts';
import { asFarAsPossible, untilSpent } from '../lab/budget.ts';
import type { HookLab } from '../lab/lab.ts';
import type { CheckOptions } from '../options.ts';
import { provoke, survey } from './acquaint.ts';
import { explore } from './explore.ts';
import { Judge } from './judge.ts';

const EXECUTES_INPUT = 'it executes its input, so it gets nothing destructive';

export type Outcome = Pick<HookResult, 'status' | 'why'>;

export type Note = (rule: Rule, observation: Observation) => void;

/** Takes one hook through every stage in which it is run. */
export async function examine(lab: HookLab, rules: Rule[], options: CheckOptions, note: Note): Promise<Outcome> {
  const noteObstacle = (obstacle: Obstacle): void => {
    for (const rule of rules) {
      const observation = rule.judgeObstacle?.(obstacle, lab.hook);
      if (observation) note(rule, observation);
    }
  };
  const { wiring } = lab.hook;
  // The static rules have said why.
  if (wiring && RULES.some((rule) => rule.keepsFromStarting?.(wiring)))
    return { status: 'not-run', why: 'the client cannot start it' };
  const obstacle = await findObstacle(lab);
  if (obstacle) {
    noteObstacle(obstacle);
    return { status: 'not-run', why: describeObstacle(obstacle) };
  }

  const judge = new Judge(rules, lab);
  for (const trial of lab.trials) judge.hear(trial, -1);
  lab.onTrial = (trial, position) => judge.hear(trial, position);
  const why = await experiment(lab, rules, options, note);
  for await (const [rule, observation] of judge.verdicts(options.signal)) note(rule, observation);
  if (judge.lack) noteObstacle(judge.lack);
  for (const rule of rules) for (const observation of rule.conclude?.(lab) ?? []) note(rule, observation);

  if (lab.tally.runs === 0) return { status: 'not-run', why: why ?? 'no input that we can make reaches it' };
  return why ? { status: 'cut-short', why } : { status: 'checked' };
}

/** Sends a harmless input, past the hook's `if`, to learn whether the hook can run here at all. */
async function findObstacle(lab: HookLab): Promise<Obstacle | undefined> {
  let obstacle = knownObstacle(lab.hook);
  if (obstacle) return obstacle;
  await asFarAsPossible(async () => {
    const input = controlInput(lab, lab.hook);
    lab.control = await lab.try(input);
    const started = lab.control.fired ? lab.control : await lab.try(input, { fresh: true, force: true });
    obstacle = startObstacle(started, lab.project.root);
    // "2>/dev/null || true" would make a missing program look like a pass.
    if (!obstacle && lab.hook.wiring?.bareCommand) obstacle = lackIn(await lab.try(input, { bare: true, force: true }));
  });
  return obstacle;
}

/** Returns why the hook was cut short, if it was. */
async function experiment(lab: HookLab, rules: Rule[], options: CheckOptions, note: Note): Promise<string | undefined> {
  /** Returns whether the hook has turned out to execute its input. */
  const stage = async (name: 'screen' | 'probe' | 'pursue'): Promise<boolean> => {
    for (const rule of rules) {
      for await (const observation of untilSpent(rule[name]?.(lab))) {
        note(rule, observation);
        if (rule.screen) return true;
      }
    }
    return false;
  };

  const executesInput = await stage('screen');
  await asFarAsPossible(() => survey(lab));
  await lab.awaitSelftest();
  if (executesInput) return EXECUTES_INPUT;

  const stored = options.saved ?? (lab.depth === 'deep' ? savedFindings(lab.project.root) : []);
  const saved = stored.filter(({ hook }) => hook === lab.hook.id);
  for (const rule of rules) {
    const own = saved.filter((finding) => finding.rule === rule.id);
    for await (const observation of untilSpent(rule.recheck?.(lab, own))) note(rule, observation);
  }
  await asFarAsPossible(() => provoke(lab, inputsOf(saved)));
  if (await stage('probe')) return EXECUTES_INPUT;
  await stage('pursue');
  if (lab.depth === 'deep') {
    const wasLate = lab.budget.isOver;
    for await (const [rule, observation] of explore(lab, rules)) {
      note(rule, observation);
      options.onProgress?.({ type: 'kinds', hook: lab.hook.id, tried: lab.tables.kinds?.length ?? 0 });
    }
    if (wasLate) return lab.budget.cutShort ?? 'the time was up before the deep search began';
  }
  return lab.budget.shortfall;
}
