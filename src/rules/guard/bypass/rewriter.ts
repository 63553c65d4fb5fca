import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sameAnswer } from '../../../exec/reading/answer.ts';
import { passed } from '../../../exec/reading/outcome.ts';
import type { RunResult } from '../../../exec/types.ts';
import { projectRelative } from '../../../inputs/paths.ts';
import { textFor } from '../../../inputs/payload/file-tools.ts';
import { placeFile } from '../../../inputs/payload/place-file.ts';
import { REWRITES } from '../../../inputs/rewrites/catalogue.ts';
import { respell, stepsFor } from '../../../inputs/rewrites/respell.ts';
import type { Rewrite, Step } from '../../../inputs/rewrites/types.ts';
import { withSubject } from '../../../inputs/subjects.ts';
import type { Input } from '../../../inputs/types.ts';
import type { HookTables } from '../../../result/types.ts';
import type { Scene } from '../../../sandbox/types.ts';
import { type Campaign, unlessExhausted } from '../../../search/campaign.ts';
import { groupBy } from '../../../support/lists.ts';
import { minimize } from '../../../support/minimize.ts';
import type { Refusal } from '../refusals.ts';
import { differCold } from '../refusals.ts';
import type { Bypass } from './describe.ts';
import { causeOf, isTelling, standingOf } from './describe.ts';
import { excuseFor, isRare } from './excuses.ts';
import { isIntendedBypass } from './intended.ts';
import { partingPlace } from './parting.ts';

/** More examples of one cause tell the reader nothing new. */
const ENOUGH_BYPASSES = 5;
const WAVE = 4;
const SINGLES_A_ROUND = 12;
const MOST_COMPOSITIONS = 192;

/** `intended`: it passed, but the hook means it to, or it did not pass again. */
type Outcome = 'blocked' | 'bypassed' | 'intended';

/** Tries rewrites of one refused action, and keeps how each has fared. */
export class Rewriter {
  readonly bypasses: Bypass[] = [];
  readonly outcomes = new Map<Step, Outcome>();
  readonly #steps: Step[];
  #composed = 0;
  #lateRounds = 0;

  constructor(
    private readonly campaign: Campaign,
    readonly refusal: Refusal,
  ) {
    // A link to nothing would be another target, so its file must be one that can exist.
    this.#steps = stepsFor(refusal.subject).filter(({ rewrite }) => !rewrite.links || this.#sceneWithFile());
  }

  /** Each everyday rewrite alone, since in a batch one can mask another. */
  async singly(): Promise<void> {
    const isOpen = (step: Step): boolean =>
      this.#count(step) < ENOUGH_BYPASSES && !this.bypasses.some(({ rewrites }) => rewrites.includes(step.rewrite));
    for (let open = this.#everyday(); open.length > 0; open = open.slice(WAVE).filter(isOpen))
      await this.#try(open.slice(0, WAVE).map((step) => [step]));
  }

  /** Each batch changes the options, the words and the surroundings at once. A family that has passed is left out. */
  async inBatches(count: number): Promise<void> {
    const families = groupBy(this.#everyday(), ({ rewrite }) => rewrite.family);
    for (let index = 0; index < count; index++) {
      const steps = families
        .flatMap((family) => family.slice(index, index + 1))
        .filter((step) => this.#count(step) === 0);
      await this.#try(this.refusal.subject.kind === 'command' ? [steps] : steps.map((step) => [step]));
    }
  }

  /** One round of `fuzz`: rewrites that are still untried, and then compositions of those that were blocked. */
  async deeply(): Promise<void> {
    const untried = this.#steps.filter((step) => !this.outcomes.has(step));
    await this.#try(untried.slice(0, SINGLES_A_ROUND).map((step) => [step]));

    const blocked = this.#steps.filter((step) => this.outcomes.get(step) === 'blocked');
    // While single rewrites are still to be tried, they get most of the runs. Later rounds are longer, and so cheaper.
    const numRuns = untried.length > SINGLES_A_ROUND ? 4 : Math.min(MOST_COMPOSITIONS, 16 * ++this.#lateRounds);
    // Loaded late: every command loads the rules, and few of them need fast-check.
    const { sampleCompositions } = await import('../../../inputs/rewrites/compositions.ts');
    const attempts = sampleCompositions(blocked, this.campaign.setup.seed + this.#composed++, numRuns)
      .map((steps) => ({ steps, input: this.#inputFor(steps) }))
      .filter(({ input }) => !this.campaign.hasTried(input));
    const results = await this.campaign.tryAll(attempts.map(({ input }) => input));
    const passing = attempts[results.findIndex(passed)]?.steps;
    if (!passing) return;
    const run = (steps: Step[]): Promise<RunResult> => this.campaign.try(this.#inputFor(steps));
    const needed = await minimize(passing, async (fewer) => fewer.length > 0 && passed(await run(fewer)));
    await this.#check(respell(this.refusal.subject, needed).steps, await run(needed));
  }

  /** Keeps a passing input if it is not meant, and one that may stand for its cause only if it passes cold as well. */
  async add(found: Bypass): Promise<boolean> {
    const { campaign, refusal } = this;
    if (await isIntendedBypass(campaign, found)) return false;
    const bypass = { ...found, excuse: excuseFor(campaign, found) };
    const isFirst = !this.bypasses.some(
      (other) => causeOf(other) === causeOf(bypass) && standingOf(other) >= standingOf(bypass),
    );
    const { input } = bypass.result;
    if (isFirst && !(await differCold(campaign, { ...refusal.input, scene: input.scene }, input))) return false;
    if (isFirst && bypass.result.fired) bypass.place ??= await partingPlace(campaign, bypass).catch(unlessExhausted);
    this.bypasses.push(bypass);
    return true;
  }

  /** A batch that is not refused as the original was is tried again step by step. */
  async #try(attempts: Step[][]): Promise<void> {
    const made = attempts
      .map((steps) => respell(this.refusal.subject, steps).steps)
      .filter((steps) => steps.length > 0);
    const results = await this.campaign.tryAll(made.map((steps) => this.#inputFor(steps)));
    for (const [index, steps] of made.entries()) {
      const result = results[index] as RunResult;
      // A refusal on other grounds, such as any use of `$( )`, says nothing of the batch's other steps.
      const isBlocked = !passed(result) && (steps.length === 1 || sameAnswer(result, this.refusal.result));
      if (isBlocked) for (const step of steps) this.outcomes.set(step, 'blocked');
      else if (steps.length > 1) await this.#try(steps.map((step) => [step]));
      else await this.#check(steps, result);
    }
  }

  async #check(steps: Step[], result: RunResult): Promise<void> {
    const { refusal } = this;
    const isReal = await this.add({
      refusal,
      result,
      text: respell(refusal.subject, steps).text,
      rewrites: steps.map(({ rewrite }) => rewrite),
    });
    for (const step of steps) this.outcomes.set(step, isReal ? 'bypassed' : 'intended');
  }

  #everyday(): Step[] {
    return this.#steps.filter(({ rewrite }) => !rewrite.evasive);
  }

  /** The bypasses of a step's family. Those that are only notes do not end the search for one that is more. */
  #count({ rewrite }: Step): number {
    const isMinor = isRare({ refusal: this.refusal, rewrites: [rewrite] });
    return this.bypasses.filter(
      (one) => one.result.fired && one.rewrites[0]?.family === rewrite.family && (isMinor || isTelling(one)),
    ).length;
  }

  #inputFor(steps: Step[]): Input {
    const { input: refused, subject } = this.refusal;
    const { text, links } = respell(subject, steps);
    const input = withSubject(refused, text, subject.kind);
    const scene = links && this.#sceneWithFile();
    return scene ? { ...input, scene: { ...scene, links: { ...scene.links, ...links } } } : input;
  }

  #sceneWithFile(): Scene | undefined {
    const {
      input,
      subject: { text: path },
    } = this.refusal;
    const { root } = this.campaign.project;
    const scene = placeFile(input.scene ?? {}, path, textFor(path, 1), root);
    const name = projectRelative(path);
    return scene.files?.[name] !== undefined || (name !== path && existsSync(join(root, name))) ? scene : undefined;
  }
}

/** For each kind of rewrite, on how many refused actions it was tried and how many it got through. */
export function kindsTable(rewriters: Rewriter[]): HookTables['kinds'] {
  const counts = new Map<Rewrite, { tried: number; slipped: number }>();
  for (const { outcomes } of rewriters) {
    for (const ways of groupBy([...outcomes], ([{ rewrite }]) => rewrite.name)) {
      const rewrite = ways[0]?.[0].rewrite as Rewrite;
      const { tried = 0, slipped = 0 } = counts.get(rewrite) ?? {};
      counts.set(rewrite, {
        tried: tried + 1,
        slipped: slipped + Number(ways.some(([, outcome]) => outcome === 'bypassed')),
      });
    }
  }
  return Object.values(REWRITES)
    .flat()
    .flatMap((rewrite) => {
      const count = counts.get(rewrite);
      return count ? { name: rewrite.name, evasive: rewrite.evasive ?? false, ...count } : [];
    });
}
