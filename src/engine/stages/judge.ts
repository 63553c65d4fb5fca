import { lackIn } from '../../exec/obstacle.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import type { RunResult, Unrunnable } from '../../exec/types.ts';
import { rankOf } from '../../result/severity.ts';
import type { Diagnostic, Rule } from '../../rules/types.ts';
import { asFarAsPossible, Budget } from '../lab/budget.ts';
import type { HookLab } from '../lab/lab.ts';
import { shrink } from './shrink.ts';

/** For confirming and shrinking, on top of the hook's own budget. */
const ALLOWANCE = { runs: 100, seconds: 8 };

interface Suspect {
  rule: Rule;
  diagnostic: Diagnostic;
  result: RunResult;
  position: number;
}

/** Shows each result to the rules that judge single results, and keeps the best example of each cause. */
export class Judge {
  readonly #suspects = new Map<string, Suspect>();
  /** Something that the hook needed for some inputs only, and did not find here. */
  lack?: Unrunnable;

  constructor(
    private readonly rules: Rule[],
    private readonly campaign: HookLab,
  ) {}

  hear(result: RunResult, position: number): void {
    const { without, spacedPath, cwd } = result.input.scene ?? {};
    // What goes wrong in these scenes is for the rule that set them up to explain.
    if (without || spacedPath || cwd) return;
    const lack = lackIn(result);
    if (lack && (result.execution.exitCode !== 0 || isRefusal(result.verdict))) this.lack ??= lack;
    if (lack) return;
    for (const rule of this.rules) {
      const diagnostic = rule.judge?.(result, this.campaign);
      if (!diagnostic) continue;
      const key = `${rule.id} ${diagnostic.cause}`;
      const suspect = { rule, diagnostic, result, position };
      const known = this.#suspects.get(key);
      if (!known || (rankOfSuspect(suspect) - rankOfSuspect(known) || position - known.position) < 0)
        this.#suspects.set(key, suspect);
    }
  }

  /** The suspects that show again in a fresh process, each with its smallest input. */
  async *verdicts(signal?: AbortSignal): AsyncIterable<[Rule, Diagnostic]> {
    const { budget } = this.campaign;
    this.campaign.budget = new Budget(ALLOWANCE, signal);
    for (const suspect of [...this.#suspects.values()].sort((a, b) => a.position - b.position)) {
      const diagnostic = await this.#confirm(suspect);
      if (diagnostic) yield [suspect.rule, diagnostic];
    }
    this.campaign.budget = budget;
  }

  async #confirm(suspect: Suspect): Promise<Diagnostic | undefined> {
    const { rule, result } = suspect;
    let best: Diagnostic | undefined = { input: result.input, ...suspect.diagnostic };
    const shows = async (input: RunResult['input']): Promise<boolean> => {
      const again = await this.campaign.try(input, { fresh: true });
      const diagnostic = again.fired && !lackIn(again) ? rule.judge?.(again, this.campaign) : undefined;
      const isSame =
        diagnostic?.cause === suspect.diagnostic.cause && rankOfSuspect({ rule, diagnostic }) <= rankOfSuspect(suspect);
      if (isSame) best = { input, ...diagnostic };
      return isSame;
    };
    await asFarAsPossible(async () => {
      if (await shows(result.input)) await shrink(result.input, shows);
      else best = undefined;
    });
    return best;
  }
}

function rankOfSuspect({ rule, diagnostic }: Pick<Suspect, 'rule' | 'diagnostic'>): number {
  return rankOf(diagnostic.severity ?? rule.severity);
}
