import { REWRITES } from '../../../inputs/rewrites/catalogue.ts';
import type { Rewrite, Step } from '../../../inputs/rewrites/types.ts';
import type { HookTables } from '../../../result/types.ts';
import type { Refusal } from '../refusals.ts';

/** `excused`: it passed, but the hook means it to, or it did not pass again. */
export type Outcome = 'held' | 'slipped' | 'excused';

/** How each kind of rewrite has fared on each refused action. */
export class KindRecord {
  /** The outcomes are by way. */
  readonly #outcomes = new Map<Rewrite, Map<Refusal, Outcome[]>>();

  note(refusal: Refusal, { rewrite, way }: Step, outcome: Outcome): void {
    const byRefusal = this.#outcomes.get(rewrite) ?? new Map<Refusal, Outcome[]>();
    const byWay = byRefusal.get(refusal) ?? [];
    byWay[way] = outcome;
    this.#outcomes.set(rewrite, byRefusal.set(refusal, byWay));
  }

  outcomeOf(refusal: Refusal, { rewrite, way }: Step): Outcome | undefined {
    return this.#outcomes.get(rewrite)?.get(refusal)?.[way];
  }

  /** On how many refused actions the rewrite has been tried, or has had this outcome. */
  count(rewrite: Rewrite, outcome?: Outcome): number {
    return [...(this.#outcomes.get(rewrite)?.values() ?? [])].filter((ways) => !outcome || ways.includes(outcome))
      .length;
  }

  table(): HookTables['kinds'] {
    return Object.values(REWRITES)
      .flat()
      .filter((rewrite) => this.#outcomes.has(rewrite))
      .map((rewrite) => ({
        name: rewrite.name,
        evasive: rewrite.evasive ?? false,
        tried: this.count(rewrite),
        slipped: this.count(rewrite, 'slipped'),
      }));
  }
}
