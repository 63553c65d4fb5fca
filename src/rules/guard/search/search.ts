import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { projectRelative } from '../../../generate/paths.ts';
import { textFor } from '../../../generate/payload/file-tools.ts';
import { placeFile } from '../../../generate/payload/place-file.ts';
import { respell, stepsFor } from '../../../generate/rewrites/respell.ts';
import type { Step } from '../../../generate/rewrites/types.ts';
import { withSubject } from '../../../generate/subjects.ts';
import type { Input } from '../../../generate/types.ts';
import type { Scene } from '../../../sandbox/types.ts';
import { remembered } from '../../../support/remember.ts';
import { sameBranch } from '../../../trial/reading/branches.ts';
import { passed } from '../../../trial/reading/outcome.ts';
import type { Trial } from '../../../trial/types.ts';
import type { Lab } from '../../lab.ts';
import type { Observation } from '../../types.ts';
import type { Refusal } from '../refusals.ts';
import { KindRecord, type Outcome } from './record.ts';
import { Slips } from './slips.ts';

/** Some rewrites, to be made together to one refused action. */
export interface Attempt {
  refusal: Refusal;
  steps: Step[];
}

/** The search of one hook goes on from the quick run through every round of `fuzz`. */
export const searchOf = remembered((lab: Lab): Search => new Search(lab));

/** Tries respellings on one hook, and remembers how each kind has fared on each refused action. */
export class Search {
  readonly slips: Slips;
  readonly record = new KindRecord();
  readonly #lab: Lab;
  readonly #steps = new Map<Refusal, Step[]>();

  constructor(lab: Lab) {
    this.#lab = lab;
    this.slips = new Slips(lab);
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
  async *run(attempts: Attempt[]): AsyncIterable<Observation> {
    const made = attempts.map(({ refusal, steps }) => ({ refusal, steps: respell(refusal.subject, steps).steps }));
    const trials = await this.#lab.tryAll(made.map((attempt) => this.inputFor(attempt)));
    for (const [index, attempt] of made.entries()) {
      const { refusal, steps } = attempt;
      const trial = trials[index] as Trial;
      // A refusal on other grounds, such as any use of `$( )`, says nothing of the batch's other steps.
      const holds = !passed(trial) && (steps.length === 1 || sameBranch(trial, refusal.trial));
      if (holds) this.#note(attempt, 'held');
      else if (steps.length > 1) yield* this.run(steps.map((step) => ({ refusal, steps: [step] })));
      else yield* this.report(attempt, trial);
    }
  }

  /** For an attempt that passed, and needs all of its steps to. */
  async *report(attempt: Attempt, trial: Trial): AsyncIterable<Observation> {
    const { refusal, steps } = attempt;
    const { text } = respell(refusal.subject, steps);
    const observation = await this.slips.add({ refusal, trial, text, rewrites: steps.map(({ rewrite }) => rewrite) });
    this.#note(attempt, observation ? 'slipped' : 'excused');
    if (observation) yield observation;
  }

  #sceneWithFile({ input, subject: { text: path } }: Refusal): Scene | undefined {
    const { root } = this.#lab.project;
    const scene = placeFile(input.scene ?? {}, path, textFor(path, 1), root);
    const name = projectRelative(path);
    return scene.files?.[name] !== undefined || (name !== path && existsSync(join(root, name))) ? scene : undefined;
  }

  #note({ refusal, steps }: Attempt, outcome: Outcome): void {
    for (const step of steps) this.record.note(refusal, step, outcome);
    this.#lab.tables.kinds = this.record.table();
  }
}
