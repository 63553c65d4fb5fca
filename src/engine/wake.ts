import { caseInputs } from '../generate/cases.ts';
import { distinct, interleave } from '../generate/lists.ts';
import { plainInput } from '../generate/plain.ts';
import { isSendable, reaches } from '../generate/reach.ts';
import { type Circumstance, circumstancesFor, inCircumstance } from '../generate/seeds/circumstances.ts';
import { seedsFor } from '../generate/seeds/seeds.ts';
import type { Input } from '../generate/types.ts';
import { crashLine } from '../rules/words.ts';
import { branchOf, canRefuse, decides, isDecision, meantToRefuse } from './reaction.ts';
import type { Lab, Trial } from './types.ts';

const BATCH = 8;
/** For a hook that shows no sign of deciding anything. */
const GLANCE = 3;
/** How many inputs are tried in each circumstance at first. */
const VISIT = 4;
const BUDGETS = {
  quick: { runs: 120, own: 60, seeds: 80, patience: 2, branches: 12 },
  deep: { runs: 1500, own: 500, seeds: 800, patience: 4, branches: 40 },
};

/** Looks for inputs that the hook refuses, approves or changes. They end up in `lab.trials`. */
export async function wake(lab: Lab): Promise<void> {
  const budget = BUDGETS[lab.depth];
  const search = new Search(lab, Math.min(budget.runs, Math.ceil(lab.runsLeft() / 2)));
  const cases = lab.settings.cases.flatMap((given) => caseInputs(given, lab.event, lab.tools).slice(0, 1));
  const own = search.reaching([...cases, ...spread((lab.selftest?.inputs ?? []).filter(isSendable), budget.own)]);
  const seeds = search.reaching(seedsFor(lab, decides(lab) ? budget.seeds : budget.seeds / 4));
  if (!decides(lab)) {
    await search.try([...own.slice(0, BATCH), ...seeds.slice(0, GLANCE)]);
    if (!decides(lab) && lab.depth === 'quick' && !hasFailedSometimes(lab) && lab.settings.scenes.length === 0) return;
  }

  await search.try([...own, ...seeds.slice(0, BATCH)]);
  const plain = search.reaching([plainInput(lab.event, lab.tools[0], lab.hook.wiring?.matcher)]);
  // On an event without a tool, the state usually decides, and the plain input is the one to try.
  const visitors = distinct(lab.tools.length > 0 ? [...interleave([seeds, own]), ...plain] : [...plain, ...seeds]);
  const circumstances: Circumstance[] = [
    ...lab.settings.scenes.map((scene) => ({ ...scene, named: true })),
    ...circumstancesFor(lab),
  ];
  const named = circumstances.filter((circumstance) => circumstance.named);
  for (const circumstance of named) {
    const wasAwake = isAwake(lab);
    if (wasAwake && circumstance.invented) continue;
    if ((await search.visit(circumstance, visitors.slice(0, VISIT))) && !wasAwake) {
      await search.visit(circumstance, [...own, ...visitors.slice(VISIT, VISIT + BATCH)]);
    }
  }

  let idle = 0;
  for (let next = BATCH; next < seeds.length; next += BATCH) {
    if (isAwake(lab) && (idle >= budget.patience || branchesOf(lab) >= budget.branches)) return;
    const known = branchesOf(lab);
    await search.try(seeds.slice(next, next + BATCH));
    idle = branchesOf(lab) > known ? 0 : idle + 1;
    // Half way, a hook that is still silent is more likely to need another state than a rarer input.
    if (next === BATCH * 4) await visitWhileSilent(search, lab, named, visitors.slice(VISIT, VISIT + BATCH));
  }
  await visitWhileSilent(search, lab, circumstances, visitors.slice(0, lab.depth === 'deep' ? 4 * BATCH : 2));
}

/** Spends the runs that waking may have. */
class Search {
  readonly #lab: Lab;
  #runsLeft: number;

  constructor(lab: Lab, runs: number) {
    this.#lab = lab;
    this.#runsLeft = runs;
  }

  /** Those that get past the hook's matcher and `if`. */
  reaching(inputs: Input[]): Input[] {
    const { hook, event, tools } = this.#lab;
    const isLikely = (input: Input): boolean =>
      input.event === event && (tools.length === 0 || tools.includes(input.fields.tool_name ?? 'Bash'));
    return distinct(inputs).filter((input) => (hook.wiring ? reaches(input, hook.wiring) : isLikely(input)));
  }

  try(inputs: Input[], fresh = false): Promise<Trial[]> {
    const tried = new Set(this.#lab.trials.map(({ input }) => JSON.stringify(input)));
    const affordable = inputs.filter((input) => (!fresh && tried.has(JSON.stringify(input))) || this.#runsLeft-- > 0);
    return this.#lab.tryAll(affordable, { fresh });
  }

  /** Tries the inputs that have drawn no decision yet in a circumstance, and says whether any does there. */
  async visit(circumstance: Circumstance, inputs: Input[]): Promise<boolean> {
    const decided = new Set(this.#lab.trials.filter(isDecision).map(({ input }) => JSON.stringify(input)));
    const open = inputs.filter((input) => !decided.has(JSON.stringify(input)));
    const placed = open.map((input) => inCircumstance(input, circumstance));
    const trials = await this.try(placed, circumstance.invented);
    if (!circumstance.invented) return trials.some(isDecision);
    // A hook may well choke on a file that we made up. That is no finding, so only its decisions are put on record.
    const decisions = trials.filter((trial) => isDecision(trial) && !crashLine(trial.execution.stderr));
    await this.try(decisions.slice(0, VISIT).map(({ input }) => input));
    return decisions.length > 0;
  }
}

async function visitWhileSilent(
  search: Search,
  lab: Lab,
  circumstances: Circumstance[],
  inputs: Input[],
): Promise<void> {
  for (const circumstance of circumstances) if (!isAwake(lab)) await search.visit(circumstance, inputs);
}

function isAwake(lab: Lab): boolean {
  return lab.trials.some(canRefuse(lab) ? meantToRefuse : isDecision) || hasFailedSometimes(lab);
}

/** It exits 0 on some inputs and not on others, as a guard does that takes exit 1 for a refusal. */
function hasFailedSometimes({ trials }: Lab): boolean {
  return distinct(trials.filter(({ fired }) => fired).map(({ execution }) => execution.exitCode === 0)).length > 1;
}

function branchesOf({ trials }: Lab): number {
  return new Set(trials.filter(isDecision).map(branchOf)).size;
}

/** At most `count` items from all over the list, since a self-test groups its refused and its allowed cases. */
function spread<T>(items: T[], count: number): T[] {
  const step = Math.max(1, items.length / count);
  return items.filter((_, index) => Math.floor(index / step) > Math.floor((index - 1) / step));
}
