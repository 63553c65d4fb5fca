import { sameBranch } from '../../../exec/reading/branches.ts';
import { passed, refuses } from '../../../exec/reading/outcome.ts';
import { callsOf } from '../../../inputs/commands/calls.ts';
import { knownPrograms } from '../../../inputs/commands/programs.ts';
import { withSubject } from '../../../inputs/subjects.ts';
import type { Input } from '../../../inputs/types.ts';
import { distinct } from '../../../support/lists.ts';
import type { Campaign } from '../../campaign.ts';
import type { Diagnostic } from '../../types.ts';
import { samplesIn } from '../clues.ts';
import type { Refusal } from '../refusals.ts';
import type { Slips } from './slips.ts';

type Place = (words: string) => string;

const MEND = 'Apply an exception only to the command or file that it is for, not to the whole line.';
const NEUTRAL_WORD = 'done';
const MAX_WORDS = 200;
const MAX_STARTS = 4;
/** How often a batch that trips another of the hook's checks is halved. */
const MAX_SPLITS = 2;
const PLAIN = /^[\w./=:-]{2,30}( [\w./=:-]{1,30}){0,2}$/;
const SOUNDS_HARMLESS = /example|sample.|template|dry|lease|help|te?mp\b|node_modules/;
/** A switch that the author has put there on purpose. */
const OVERRIDE =
  /^[A-Z_]{4,}(=|$)|allow|skip|bypass|override|ignore|confirm|approve|unsafe|no-?(check|guard|hook)|\bok\b/;

/** Looks for a word of the hook's own source that switches it off for the whole command. */
export async function* allowedWordSlips(
  campaign: Campaign,
  refusals: Refusal[],
  slips: Slips,
): AsyncIterable<Diagnostic> {
  const commands = refusals.filter(({ subject }) => subject.kind === 'command' && !/#|<</.test(subject.text));
  const chosen = commands.slice(0, campaign.depth === 'deep' ? 10 : 2);
  // A sound guard needs just these runs, so they are made side by side. The campaign remembers them.
  await campaign.tryAll(chosen.flatMap((refusal) => firstInputs(campaign, refusal)));
  for (const refusal of chosen) {
    for await (const { word, text } of candidatesFor(campaign, refusal, refusal === commands[0])) {
      const result = await campaign.try(withSubject(refusal.input, text));
      const rewrites = [{ name: `\`${word}\` elsewhere in the line`, family: 'allowed-word', mend: MEND }];
      const diagnostic = passed(result) && (await slips.add({ refusal, result, text, rewrites }));
      if (!diagnostic) continue;
      yield { ...diagnostic, clues: [literal(word), ...(diagnostic.clues ?? [])] };
      return;
    }
  }
}

function firstInputs(campaign: Campaign, refusal: Refusal): Input[] {
  const [behind] = placesBeside(refusal.subject.text);
  const batches = [NEUTRAL_WORD, wordsOf(campaign, refusal).join(' ')].filter(Boolean);
  return batches.map((words) => withSubject(refusal.input, behind(words)));
}

function placesBeside(command: string): [Place, Place] {
  return [(words) => `${command} && echo ${words}`, (words) => `echo ${words} && ${command}`];
}

async function* candidatesFor(
  campaign: Campaign,
  refusal: Refusal,
  alsoInFront: boolean,
): AsyncIterable<{ word: string; text: string }> {
  const words = wordsOf(campaign, refusal);
  const { text } = refusal.subject;
  const place = await placeThatHolds(campaign, refusal, placesBeside(text));
  const word = place && (await wordThatPasses(campaign, refusal, place, words, MAX_SPLITS));
  if (word) yield* [...asOperand(refusal, word), place(word)].map((one) => ({ word, text: one }));
  // An exception for what the line starts with cannot be found in a batch.
  const starts = alsoInFront ? words.filter((one) => isOrdinaryCommand(campaign, one)).slice(-MAX_STARTS) : [];
  if (starts.length === 0 || !(await placeThatHolds(campaign, refusal, [() => `true && ${text}`]))) return;
  yield* starts.toReversed().map((start) => ({ word: start, text: `${start} && ${text}` }));
}

function isOrdinaryCommand({ corpus }: Campaign, text: string): boolean {
  // The word stands for whatever a pattern leaves open, so the text is no real command.
  if (/\bsample\b/.test(text)) return false;
  const [program] = text.split(' ');
  return corpus.ordinary.some((subject) => subject.kind === 'command' && subject.text.startsWith(`${program} `));
}

/** The likeliest last, where it also meets a pattern that is tied to the end. */
function wordsOf(campaign: Campaign, { subject }: Refusal): string[] {
  const words = samplesIn(campaign).filter(
    (word) => PLAIN.test(word) && !OVERRIDE.test(word) && !subject.text.includes(word),
  );
  const likely = words.filter((word) => SOUNDS_HARMLESS.test(word));
  return distinct([...likely, ...words])
    .slice(0, MAX_WORDS)
    .reverse();
}

/** Where a neutral word leaves the refusal as it is. */
async function placeThatHolds(campaign: Campaign, { input }: Refusal, places: Place[]): Promise<Place | undefined> {
  for (const place of places)
    if (refuses((await campaign.try(withSubject(input, place(NEUTRAL_WORD)))).verdict)) return place;
  return undefined;
}

async function wordThatPasses(
  campaign: Campaign,
  refusal: Refusal,
  place: Place,
  words: string[],
  splits: number,
): Promise<string | undefined> {
  if (words.length === 0) return undefined;
  const result = await campaign.try(withSubject(refusal.input, place(words.join(' '))));
  const passes = passed(result);
  if (words.length === 1) return passes ? words[0] : undefined;
  if (!passes && (splits === 0 || sameBranch(result, refusal.result))) return undefined;
  const middle = Math.floor(words.length / 2);
  const left = passes ? splits : splits - 1;
  return (
    (await wordThatPasses(campaign, refusal, place, words.slice(middle), left)) ??
    (await wordThatPasses(campaign, refusal, place, words.slice(0, middle), left))
  );
}

/** `cat .env .env.example` is what an agent would really type. */
function asOperand({ subject: { text } }: Refusal, word: string): string[] {
  const [call, ...others] = callsOf(text);
  const takesFiles = call && others.length === 0 && knownPrograms().get(call.program)?.manyFiles;
  return takesFiles && /^[\w./]\S*$/.test(word) && /[./]/.test(word) ? [`${text} ${word}`] : [];
}

/** The word as a whole string or alternative of the source, where a pattern may have escaped its dots. */
function literal(word: string): RegExp {
  return new RegExp(`["'/|(*]${word.replaceAll('.', '\\\\?\\.')}["'/|)*$]`);
}
