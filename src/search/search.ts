import { chunk } from 'es-toolkit';
import { rowOf } from '../exec/decision.ts';
import { hasChoked } from '../exec/reading/words.ts';
import type { Comparison } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { subjectOf, subjectsOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { PROJECT } from '../sandbox/types.ts';
import { lineKey, lineOfSpot } from '../source/spots.ts';
import { distinct, interleave } from '../support/lists.ts';
import type { Campaign } from './campaign.ts';
import type { Goal } from './goals.ts';
import { canReach, comparisonGoals, outcomeKey } from './goals.ts';
import {
  alternativeGoals,
  combinationGoals,
  corpusGoals,
  dictionaryGoals,
  mentionedGoals,
  projectFileGoals,
  settingGoals,
} from './spare-goals.ts';
import { keepStubs } from './stubs.ts';
import { supplyGoals } from './supplies.ts';

/** Runs are made side by side in batches of a fixed size and read in order, so the number of jobs changes nothing. */
const BATCH = 8;
const MOST_RUNS = 2500;
const MISSES_A_DECISION = 2;
const RESULTS_A_DECISION = 8;
/** Each costs the whole time limit of a run. */
const MOST_HANGS = 3;
const MOST_DEAD_ENDS = 40;
/** Of those that came to the last test before a refusal. They get a share of the guesses to themselves. */
const MOST_NEAREST = 2;
const LONGEST_PATTERN = 3000;
const STAMP = /\d{10}|[\da-f]{32}/;
const RANKS = ['sure', 'blind', 'spare'] as const;

interface Attempt {
  goal: Goal;
  inputs?: Input[];
  runs: number;
}

/**
 * Watches the hook ask its questions, and answers each the other way. A run that brings a new line, comparison result or
 * decision is taken apart for new goals. The search ends when no goal is left, or too many runs have brought nothing.
 */
export class Search {
  readonly #queues: Record<Goal['rank'], Attempt[]> = { sure: [], blind: [], spare: [] };
  readonly #goals = new Set<string>();
  readonly #decidedRows = new Set<string>();
  /** Runs that brought something new but no refusal. Two of them may hold the halves of one condition. */
  readonly #deadEnds: RunResult[] = [];
  readonly #outcomeRows = new Map<string, () => string>();
  readonly #learnt = new WeakSet<RunResult>();
  readonly #shapes = new Set<string>();
  /** How much had been found when the spare goals were last made. */
  #sparedAt = -1;
  #found = 0;
  #misses = 0;
  #hangs = 0;

  constructor(private readonly campaign: Campaign) {}

  /** Runs inputs, and takes up the goals that they show. */
  async seed(inputs: Input[]): Promise<RunResult[]> {
    const results: RunResult[] = [];
    const reaching = distinct(inputs).filter((input) => canReach(input, this.campaign));
    for (const batch of chunk(reaching, BATCH)) {
      if (this.#hangs >= MOST_HANGS) break;
      results.push(...(await this.campaign.tryAll(batch, { trace: true })));
      for (const result of results.slice(-batch.length)) this.#learn(result, !this.#shapes.has(shapeOf(result.input)));
    }
    return results;
  }

  /** Works through the goals. It leaves `reserve` of the campaign's runs to the rules. */
  async run(reserve = 0): Promise<void> {
    const { campaign } = this;
    const isOver = (): boolean =>
      this.#misses > campaign.setup.profile.misses + MISSES_A_DECISION * campaign.decisions.size ||
      this.#hangs >= MOST_HANGS ||
      campaign.results.length > MOST_RUNS ||
      campaign.runsLeft <= reserve;
    while (!isOver()) {
      const batch = this.#nextBatch();
      if (batch.length === 0) return;
      const results = await campaign.tryAll(
        batch.map(({ input }) => input),
        { trace: true },
      );
      for (const [index, { attempt }] of batch.entries()) {
        const result = results[index] as RunResult;
        const { goal, inputs = [] } = attempt;
        const isPursued = !goal.outcome || result.trace?.comparisons.some((one) => one.result === undefined) === true;
        if (!this.#learn(result, isPursued)) this.#misses++;
        if (attempt.runs++ === 0) inputs.push(...(goal.after?.(result) ?? []).filter((one) => canReach(one, campaign)));
        if (inputs.length > 0 && !goal.isMet?.(result)) this.#queues[goal.rank].push(attempt);
      }
    }
  }

  #nextBatch(): { attempt: Attempt; input: Input }[] {
    const batch: { attempt: Attempt; input: Input }[] = [];
    const rows = new Set<string>();
    for (const rank of RANKS) {
      if (batch.length > 0 || (rank === 'spare' && !this.#addSpareGoals())) break;
      const [queue, later] = [this.#queues[rank], [] as Attempt[]];
      while (batch.length < BATCH && queue.length > 0) {
        const attempt = queue.shift() as Attempt;
        const { outcome } = attempt.goal;
        const row = this.#outcomeRows.get(outcome ?? '')?.() ?? outcome;
        if (outcome && (this.campaign.coverage.hasOutcome(outcome) || this.#decidedRows.has(row ?? ''))) continue;
        // One run for each row at a time, since it may well make the others needless.
        if (row && rows.has(row)) {
          later.push(attempt);
          continue;
        }
        attempt.inputs ??= attempt.goal.inputs().filter((input) => canReach(input, this.campaign));
        attempt.inputs = attempt.inputs.filter((input) => !this.campaign.hasTried(input));
        const input = attempt.inputs.shift();
        if (!input) continue;
        batch.push({ attempt, input });
        if (row) rows.add(row);
      }
      queue.unshift(...later);
    }
    return batch;
  }

  /** Returns whether the run brought anything new. With `isPursued`, its goals are taken up even if it did not. */
  #learn(result: RunResult, isPursued: boolean): boolean {
    const { campaign } = this;
    if (!result.fired || this.#learnt.has(result)) return false;
    this.#learnt.add(result);
    this.#shapes.add(shapeOf(result.input));
    if (campaign.results.length <= MOST_RUNS) campaign.results.push(result);
    if (result.execution.timedOut) this.#hangs++;
    keepStubs(result, campaign);
    // What the hook says of a file that we made up and that it cannot read is none of its decisions.
    const own = result.input.invented && hasChoked(result) ? { ...result, decision: undefined } : result;
    const comparisons = this.#withoutEchoes(result);
    const isNew = campaign.coverage.add({ ...own, trace: own.trace && { ...own.trace, comparisons } });
    this.#noteDecision(own);
    if (isNew) this.#found++;
    if ((!isNew && !isPursued) || result.input.scene?.without || result.execution.timedOut) return isNew;

    if (isNew && own.decision?.kind !== 'refuses') this.#deadEnds.push(result);
    const open = comparisons.filter(
      (one) => one.written.length <= LONGEST_PATTERN && !campaign.coverage.hasOutcome(outcomeKey(one, !one.result)),
    );
    for (const one of open.filter(({ result }) => !result))
      this.#outcomeRows.set(outcomeKey(one, true), () => this.#rowKey(one));
    this.#add([...supplyGoals(result, campaign), ...comparisonGoals(result, open, campaign)]);
    return isNew;
  }

  /** A hook may compare one part of its input with another, or a time or a hash, which has no end of outcomes. */
  #withoutEchoes({ trace, payload, input }: RunResult): Comparison[] {
    const { model, coverage } = this.campaign;
    const sent = [JSON.stringify(payload), ...subjectsOf(input).map(({ text }) => text)];
    const isEcho = ({ written, subject, result }: Comparison): boolean =>
      !model.hasToken(written) &&
      !coverage.hasCompared(written) &&
      ((result === false && subject?.includes(written)) ||
        STAMP.test(written) ||
        (written.length > PROJECT.length + 1 && sent.some((text) => text.includes(written))));
    return (trace?.comparisons ?? []).filter((one) => !isEcho(one) && !one.written.includes('"session_id"'));
  }

  #noteDecision(result: RunResult): void {
    const { decision } = result;
    if (!decision) return;
    const reached = this.campaign.decisions.get(decision.key) ?? { decision, results: [] };
    this.campaign.decisions.set(decision.key, reached);
    // The latest is kept too, since the plainest inputs are sent last.
    reached.results.splice(RESULTS_A_DECISION - 1, 1, result);
    if (decision.comparison && decision.kind === 'refuses' && !this.campaign.isDeep)
      this.#decidedRows.add(this.#rowKey(decision.comparison));
  }

  #rowKey(comparison: Comparison): string {
    return `${lineKey(comparison)} ${rowOf(comparison, this.campaign.model)}`;
  }

  #add(goals: Goal[]): void {
    for (const goal of goals.filter(({ key }) => !this.#goals.has(key) && this.#goals.add(key)))
      this.#queues[goal.rank].push({ goal, runs: 0 });
  }

  /** Returns whether there is anything to go on looking for. */
  #addSpareGoals(): boolean {
    const { campaign } = this;
    const { coverage, control } = campaign;
    // A row of a table that its own samples did not reach lies behind an earlier one.
    const hasUnreached = (): boolean => coverage.unreached().some(({ isRow }) => !isRow);
    const isOpen = !coverage.isTraced || campaign.isDeep || coverage.isShallow || hasUnreached();
    if (!isOpen || this.#sparedAt === this.#found) return isOpen;
    this.#sparedAt = this.#found;
    const deadEnds = this.#deadEnds.slice(-MOST_DEAD_ENDS).toReversed();
    const plain = distinct(
      [...(control?.fired ? [control] : []), ...campaign.results],
      ({ input }) => subjectOf(input)?.kind,
    ).slice(0, 3);
    const inTheWay = new Set(coverage.unreached().flatMap(({ test }) => (test ? lineKey(lineOfSpot(test)) : [])));
    const nearest = this.#deadEnds.filter(({ trace }) => trace?.lines.some((line) => inTheWay.has(lineKey(line))));
    const goals = interleave([
      settingGoals(campaign),
      mentionedGoals(campaign),
      projectFileGoals(deadEnds, campaign),
      combinationGoals(nearest.slice(-MOST_NEAREST).toReversed(), campaign),
      combinationGoals(deadEnds, campaign),
      alternativeGoals(this.#deadEnds, campaign),
      interleave(
        distinct([...plain, ...deadEnds.slice(0, 2)], (one) => one).map((parent) => dictionaryGoals(parent, campaign)),
      ),
      corpusGoals(campaign),
    ]);
    this.#add(goals.map((goal) => ({ ...goal, rank: 'spare' })));
    return true;
  }
}

/** A seed through a tool that has been seen, in no scene of its own, has no other slots than the ones before it. */
function shapeOf({ fields, scene, transcript }: Input): string {
  return JSON.stringify([fields.tool_name, Object.keys(fields), scene, transcript]);
}
