import { checkoutOfPath } from '../../discover/command/checkout.ts';
import { sameAnswer } from '../../exec/reading/answer.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Input } from '../../inputs/types.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { SourceFile } from '../../source/model.ts';
import { lineKey } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import type { Diagnostic } from '../types.ts';
import { isShared } from './active.ts';

export const IN_SCRIPT = 'checkout in script';
const MOST_TRIES = 4;
const NOWHERE = '/nowhere/checkout';

/** One person's copy of the project, as a script names it. */
interface Named {
  folder: string;
  file: SourceFile;
  offset: number;
}

/** It counts if the hook goes another way where that folder is not the project. So a mere fallback is no fault. */
export async function* checkoutInScript(campaign: Campaign): AsyncIterable<Diagnostic> {
  const named = checkoutNamedBy(campaign);
  if (!named) return;
  const { folder, file, offset } = named;
  const deepest = campaign.results.toSorted((one, other) => linesOf(other).length - linesOf(one).length);
  const usable = [...campaign.examples, ...deepest].filter(({ input }) => !input.scene?.without);
  for (const result of distinct(usable, (one) => linesOf(one).join()).slice(0, MOST_TRIES)) {
    const input: Input = JSON.parse(JSON.stringify(result.input).replaceAll(folder, PROJECT));
    const inputs = [PROJECT, NOWHERE].map((place) => withCheckoutAt(input, named, place));
    const [here, elsewhere] = (await campaign.tryAll(inputs, { trace: true, force: true })) as [RunResult, RunResult];
    if (sameAnswer(here, elsewhere) && String(linesOf(here)) === String(linesOf(elsewhere))) continue;
    yield {
      cause: IN_SCRIPT,
      message: `The script names one person's checkout, ${folder}. In every other clone it does not find the project.`,
      fix: 'Take that folder from CLAUDE_PROJECT_DIR.',
      place: file.placeAt(offset),
    };
    return;
  }
}

/** Node's tracer would put the real text back, so its scripts are left out. */
export function checkoutNamedBy({ model, hook: { wiring } }: Campaign): Named | undefined {
  if (!wiring || !isShared(wiring)) return undefined;
  const scripts = model.files.filter(({ path, language }) => path && /^(shell|python)$/.test(language));
  return scripts.flatMap((file) =>
    file.tokens.flatMap(({ text, start }) => {
      const folder = checkoutOfPath(text, wiring);
      return folder && file.source.includes(folder) ? { folder, file, offset: start } : [];
    }),
  )[0];
}

export function withCheckoutAt({ scene, ...input }: Input, { folder, file }: Named, place: string): Input {
  const files = { ...scene?.files, [file.path]: file.source.replaceAll(folder, place) };
  return { ...input, scene: { ...scene, files } };
}

function linesOf({ trace }: RunResult): string[] {
  return trace?.lines.map(lineKey) ?? [];
}
