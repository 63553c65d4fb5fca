import type { RunResult } from '../../exec/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { anchorOf, messagesIn, placeOfSpot, type Spot, spotOfText } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic } from '../types.ts';

/** Orders that only the model can follow. */
const TO_THE_MODEL =
  /\b(use|invoke|call|launch|spawn|load)\b[^.\n]{0,40}\b(skill|sub-?agent|agent|(Read|Edit|Write|Task|Skill|Bash|Grep) tool)\b|\b(ask|tell|inform|remind) the user\b|\bClaude,? (must|should|please)\b/i;
const MEANT_FOR_THE_MODEL =
  /^\s*(#|\/\/|\*)(?!.*\b(user|not|never)\b).*\b((tell|inform|remind|notify|warn|instruct|nudge)s? (Claude|the (model|agent))|so (that )?(Claude|the (model|agent)) (can|sees|knows|will))\b(?! Code)/im;
const LINES_ABOVE = 6;

/** Words under `systemMessage` alone, where they or the comment above them show that the model was to read them. */
export async function* toldToTheUser(campaign: Campaign, fix: string): AsyncIterable<Diagnostic> {
  const told = plainestFirst(campaign.results).flatMap((result) => {
    const text = onlyMessageOf(result);
    const key = text && spotOfText(campaign.model, 'systemMessage', result.trace?.lines);
    if (!text || !key) return [];
    const [own] = messagesIn(campaign.model, text);
    const isMeant = TO_THE_MODEL.test(own?.token.text ?? '') || MEANT_FOR_THE_MODEL.test(linesAbove(key));
    return isMeant ? { result, key } : [];
  });
  for (const { result, key } of distinct(told, (one) => anchorOf(one.key))) {
    const output = onlyMessageOf(await campaign.try(result.input, { cold: true }));
    if (!output) continue;
    yield {
      cause: 'systemMessage',
      decision: anchorOf(key),
      message: 'The hook says this to the model, which never gets it. A "systemMessage" is shown to the user alone.',
      fix,
      place: placeOfSpot(key),
      input: result.input,
      output,
    };
  }
}

function onlyMessageOf({ verdict: { reading, effect, toModel, background } }: RunResult): string | undefined {
  const message = reading.kind === 'json' ? reading.json.systemMessage : undefined;
  const isAlone = effect === 'proceed' && toModel.length === 0 && !background;
  return isAlone && typeof message === 'string' ? message : undefined;
}

function linesAbove({ in: { source }, offset }: Spot): string {
  return source.slice(0, offset).split('\n').slice(-LINES_ABOVE).join('\n');
}
