import fc from 'fast-check';
import { LAYERS, type Step } from './types.ts';

export function sampleCompositions(steps: Step[], seed: number, numRuns: number): Step[][] {
  return fc.sample(compositions(steps), { seed, numRuns, unbiased: true });
}

/** Up to one of `steps` for each layer. */
export function compositions(steps: Step[]): fc.Arbitrary<Step[]> {
  const layers = LAYERS.map((layer) => steps.filter(({ rewrite }) => rewrite.layer === layer));
  const choices = layers.flatMap((layer) =>
    layer.length > 0 ? [fc.option(fc.constantFrom(...layer), { freq: 2 })] : [],
  );
  return fc.tuple(...choices).map((chosen) => chosen.filter((step) => step !== null));
}
