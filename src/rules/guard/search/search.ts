import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sameBranch } from '../../../exec/reading/branches.ts';
import { passed } from '../../../exec/reading/outcome.ts';
import type { RunResult } from '../../../exec/types.ts';
import { projectRelative } from '../../../inputs/paths.ts';
import { textFor } from '../../../inputs/payload/file-tools.ts';
import { placeFile } from '../../../inputs/payload/place-file.ts';
import { respell, stepsFor } from '../../../inputs/rewrites/respell.ts';
import type { Step } from '../../../inputs/rewrites/types.ts';
import { withSubject } from '../../../inputs/subjects.ts';
import type { Input } from '../../../inputs/types.ts';
import type { Scene } from '../../../sandbox/types.ts';
import { remembered } from '../../../support/remember.ts';
import type { Campaign } from '../../campaign.ts';
import type { Diagnostic } from '../../types.ts';
import type { Refusal } from '../refusals.ts';
import { KindRecord, type Outcome } from './record.ts';
import { Slips } from './slips.ts';

/** Some rewrites, to be made together to one refused action. */
export interface Attempt {
  refusal: Refusal;
  steps: Step[];
}

/** The search of one hook goes on from the quick run through every round of `fuzz`. */
export const searchOf = remembered((campaign: Campaign): Search => new Search(campaign));

/** Tries respellings on one hook, and remembers how each kind has fared on each refused action. */
export class Search {
  readonly slips: Slips;
  readonly record = new KindRecord();
  readonly #campaign: Campaign;
  readonly #steps = new Map<Refusal, Step[]>();

  constructor(campaign: Campaign) {
    this.#campaign = campaign;
    this.slips = new Slips(campaign);
  }

  /** The single steps that apply. A link to nothing would be another target, so its file must be one that can exist. */
  stepsFor(refusal: Refusal): Step[] {
    const steps =
      this.#steps.get(refusal) ??
      stepsFor(refusal.subject).filter(({ rewrite }) => !rewrite.links || this.#sceneWithFile(refusal));
    this.#steps.set(refusal, steps);
    return steps;
  }

  inputFor({ refusal, steps }: Attempt): Input {
    const { text, links } = respell(refusal.subject, steps);
    const input = withSubject(refusal.input, text, refusal.subject.kind);
    const scene = links && this.#sceneWithFile(refusal);
    return scene ? { ...input, scene: { ...scene, links: { ...scene.links, ...links } } } : input;
  }

  /** Runs the attempts in parallel. A batch that is not refused as the original was is tried again step by step. */
  async *run(attempts: Attempt[]): AsyncIterable<Diagnostic> {
    const made = attempts.map(({ refusal, steps }) => ({ refusal, steps: respell(refusal.subject, steps).steps }));
    const results = await this.#campaign.tryAll(made.map((attempt) => this.inputFor(attempt)));
    for (const [index, attempt] of made.entries()) {
      const { refusal, steps } = attempt;
      const result = results[index] as RunResult;
      // A refusal on other grounds, such as any use of `$( )`, says nothing of the batch's other steps.
      const holds = !passed(result) && (steps.length === 1 || sameBranch(result, refusal.result));
      if (holds) this.#note(attempt, 'held');
      else if (steps.length > 1) yield* this.run(steps.map((step) => ({ refusal, steps: [step] })));
      else yield* this.report(attempt, result);
    }
  }

  /** For an attempt that passed, and needs all of its steps to. */
  async *report(attempt: Attempt, result: RunResult): AsyncIterable<Diagnostic> {
    const { refusal, steps } = attempt;
    const { text } = respell(refusal.subject, steps);
    const diagnostic = await this.slips.add({ refusal, result, text, rewrites: steps.map(({ rewrite }) => rewrite) });
    this.#note(attempt, diagnostic ? 'slipped' : 'excused');
    if (diagnostic) yield diagnostic;
  }

  #sceneWithFile({ input, subject: { text: path } }: Refusal): Scene | undefined {
    const { root } = this.#campaign.project;
    const scene = placeFile(input.scene ?? {}, path, textFor(path, 1), root);
    const name = projectRelative(path);
    return scene.files?.[name] !== undefined || (name !== path && existsSync(join(root, name))) ? scene : undefined;
  }

  #note({ refusal, steps }: Attempt, outcome: Outcome): void {
    for (const step of steps) this.record.note(refusal, step, outcome);
    this.#campaign.tables.kinds = this.record.table();
  }
}
