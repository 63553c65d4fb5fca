import { branchOf } from '../../exec/reading/branches.ts';
import { crashLine, ownWords } from '../../exec/reading/words.ts';
import type { RunResult } from '../../exec/types.ts';
import { reaches } from '../../inputs/reach.ts';
import type { Circumstance } from '../../inputs/seeds/circumstances.ts';
import type { Input } from '../../inputs/types.ts';
import { isRejectedCall } from '../../protocol/tools.ts';
import type { Campaign } from '../../rules/campaign.ts';
import { canRefuse, hasRefused, isDecision } from '../../rules/reaction.ts';
import { distinct } from '../../support/lists.ts';

const CANNOT_READ = /\b(?:pars(?:e|ing)|corrupt\w*|malformed|unreadable|invalid (?:json|yaml|config\w*))\b/i;

/** Spends the runs that waking may have, and knows how far it has come. */
export class Waker {
  readonly #sent: Set<string>;
  readonly #canRefuse: boolean;

  constructor(
    private readonly campaign: Campaign,
    private runsLeft: number,
  ) {
    this.#sent = new Set(campaign.results.map(({ input }) => JSON.stringify(input)));
    this.#canRefuse = canRefuse(campaign);
  }

  /** Those that get past the client's own check, and the hook's matcher and `if`. */
  reaching(inputs: Input[]): Input[] {
    const { hook, event, tools } = this.campaign;
    const isLikely = ({ fields: { tool_name } }: Input): boolean => !tool_name || tools.includes(tool_name);
    return inputs
      .filter(({ fields }) => !isRejectedCall(fields))
      .filter((input) => (hook.wiring ? reaches(input, hook.wiring) : input.event === event && isLikely(input)));
  }

  /** Tries those that are new, as far as the runs go. */
  try(inputs: Input[], fresh = false): Promise<RunResult[]> {
    const affordable = distinct(inputs)
      .filter((input) => !this.#sent.has(JSON.stringify(input)))
      .slice(0, Math.max(0, this.runsLeft));
    for (const input of affordable) this.#sent.add(JSON.stringify(input));
    this.runsLeft -= affordable.length;
    return this.campaign.tryAll(affordable, { fresh });
  }

  /** Tries the inputs that have drawn no decision yet in a circumstance, and says whether any does there. */
  async visit({ place, invented }: Circumstance, inputs: Input[]): Promise<boolean> {
    const decided = new Set(this.campaign.results.filter(isDecision).map(({ input }) => JSON.stringify(input)));
    const results = await this.try(inputs.filter((input) => !decided.has(JSON.stringify(input))).map(place), invented);
    if (!invented) return results.some(isDecision);
    // A hook may well choke on a file that we made up. That is no finding, so only its decisions are put on record.
    const decisions = results.filter((result) => isDecision(result) && !hasChoked(result));
    this.runsLeft -= decisions.length;
    await this.campaign.tryAll(decisions.map(({ input }) => input));
    return decisions.length > 0;
  }

  async visitWhileSilent(circumstances: Circumstance[], inputs: Input[]): Promise<void> {
    for (const circumstance of circumstances) if (!this.isAwake()) await this.visit(circumstance, inputs);
  }

  /** Failing on some inputs only also counts: a guard may take exit 1 for a refusal, and say nothing. */
  isAwake(): boolean {
    const ran = this.campaign.results.filter(({ fired }) => fired);
    const endings = distinct(ran.map(({ execution }) => execution.exitCode === 0));
    return (this.#canRefuse ? hasRefused(this.campaign) : ran.some(isDecision)) || endings.length > 1;
  }

  /** How many different decisions the hook has shown. */
  branches(): number {
    return new Set(this.campaign.results.filter(isDecision).map(branchOf)).size;
  }
}

function hasChoked(result: RunResult): boolean {
  return crashLine(result.execution.stderr) !== undefined || CANNOT_READ.test(ownWords(result));
}
