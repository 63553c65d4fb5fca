import { rankOf } from '../../result/severity.ts';
import type { Observation, Rule } from '../../rules/types.ts';
import { lackIn } from '../../trial/obstacle.ts';
import { isRefusal } from '../../trial/reading/outcome.ts';
import type { Obstacle, Trial } from '../../trial/types.ts';
import { asFarAsPossible, Budget } from '../lab/budget.ts';
import type { HookLab } from '../lab/lab.ts';
import { shrink } from './shrink.ts';

/** For confirming and shrinking, on top of the hook's own budget. */
const ALLOWANCE = { runs: 100, seconds: 8 };

interface Suspect {
  rule: Rule;
  observation: Observation;
  trial: Trial;
  position: number;
}

/** Shows each trial to the rules that judge single trials, and keeps the best example of each cause. */
export class Judge {
  readonly #suspects = new Map<string, Suspect>();
  /** Something that the hook needed for some inputs only, and did not find here. */
  lack?: Obstacle;

  constructor(
    private readonly rules: Rule[],
    private readonly lab: HookLab,
  ) {}

  hear(trial: Trial, position: number): void {
    const { without, spacedPath, cwd } = trial.input.scene ?? {};
    // What goes wrong in these scenes is for the rule that set them up to explain.
    if (without || spacedPath || cwd) return;
    const lack = lackIn(trial);
    if (lack && (trial.execution.exitCode !== 0 || isRefusal(trial.verdict))) this.lack ??= lack;
    if (lack) return;
    for (const rule of this.rules) {
      const observation = rule.judge?.(trial, this.lab);
      if (!observation) continue;
      const key = `${rule.id} ${observation.cause}`;
      const suspect = { rule, observation, trial, position };
      const known = this.#suspects.get(key);
      if (!known || (rankOfSuspect(suspect) - rankOfSuspect(known) || position - known.position) < 0)
        this.#suspects.set(key, suspect);
    }
  }

  /** The suspects that show again in a fresh process, each with its smallest input. */
  async *verdicts(signal?: AbortSignal): AsyncIterable<[Rule, Observation]> {
    const { budget } = this.lab;
    this.lab.budget = new Budget(ALLOWANCE, signal);
    for (const suspect of [...this.#suspects.values()].sort((a, b) => a.position - b.position)) {
      const observation = await this.#confirm(suspect);
      if (observation) yield [suspect.rule, observation];
    }
    this.lab.budget = budget;
  }

  async #confirm(suspect: Suspect): Promise<Observation | undefined> {
    const { rule, trial } = suspect;
    let best: Observation | undefined = { input: trial.input, ...suspect.observation };
    const shows = async (input: Trial['input']): Promise<boolean> => {
      const again = await this.lab.try(input, { fresh: true });
      const observation = again.fired && !lackIn(again) ? rule.judge?.(again, this.lab) : undefined;
      const isSame =
        observation?.cause === suspect.observation.cause &&
        rankOfSuspect({ rule, observation }) <= rankOfSuspect(suspect);
      if (isSame) best = { input, ...observation };
      return isSame;
    };
    await asFarAsPossible(async () => {
      if (await shows(trial.input)) await shrink(trial.input, shows);
      else best = undefined;
    });
    return best;
  }
}

function rankOfSuspect({ rule, observation }: Pick<Suspect, 'rule' | 'observation'>): number {
  return rankOf(observation.severity ?? rule.severity);
}
