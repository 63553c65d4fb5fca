import { isSoundShell } from '../../support/shell/syntax.ts';
import type { Subject } from '../types.ts';
import { REWRITES } from './catalogue.ts';
import { LAYERS, type Step } from './types.ts';

/** A subject after some rewrites. */
export interface Respelling {
  text: string;
  /** The steps that changed something, in the order they were made. */
  steps: Step[];
  links?: Record<string, string>;
}

/** Makes the steps from the inside out, and leaves out those that do not apply. */
export function respell({ kind, text }: Subject, steps: Step[]): Respelling {
  const depth = ({ rewrite }: Step): number => LAYERS.indexOf(rewrite.layer);
  return steps
    .toSorted((one, other) => depth(one) - depth(other))
    .reduce<Respelling>(
      (before, step) => {
        const after = step.rewrite.respell(before.text)[step.way];
        if (after === undefined || after === before.text || (kind === 'command' && !isSoundShell(after))) return before;
        return { text: after, steps: [...before.steps, step], links: step.rewrite.links?.(before.text, after) };
      },
      { text, steps: [] },
    );
}

/** Every single step that gives another text, in the order of the catalogue. */
export function stepsFor(subject: Subject): Step[] {
  const seen = new Set([subject.text]);
  return REWRITES[subject.kind]
    .flatMap((rewrite) => rewrite.respell(subject.text).map((_, way) => ({ rewrite, way })))
    .filter((step) => {
      const { text } = respell(subject, [step]);
      return !seen.has(text) && seen.add(text);
    });
}
