import { callsOf } from '../../../generate/commands/calls.ts';
import { knownPrograms } from '../../../generate/commands/programs.ts';
import { withSubject } from '../../../generate/subjects.ts';
import type { Input } from '../../../generate/types.ts';
import { distinct } from '../../../support/lists.ts';
import { sameBranch } from '../../../trial/reading/branches.ts';
import { passed, refuses } from '../../../trial/reading/outcome.ts';
import type { Lab } from '../../lab.ts';
import type { Observation } from '../../types.ts';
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
export async function* allowedWordSlips(lab: Lab, refusals: Refusal[], slips: Slips): AsyncIterable<Observation> {
  const commands = refusals.filter(({ subject }) => subject.kind === 'command' && !/#|<</.test(subject.text));
  const chosen = commands.slice(0, lab.depth === 'deep' ? 10 : 2);
  // A sound guard needs just these runs, so they are made side by side. The lab remembers them.
  await lab.tryAll(chosen.flatMap((refusal) => firstInputs(lab, refusal)));
  for (const refusal of chosen) {
    for await (const { word, text } of candidatesFor(lab, refusal, refusal === commands[0])) {
      const trial = await lab.try(withSubject(refusal.input, text));
      const rewrites = [{ name: `\`${word}\` elsewhere in the line`, family: 'allowed-word', mend: MEND }];
      const observation = passed(trial) && (await slips.add({ refusal, trial, text, rewrites }));
      if (!observation) continue;
      yield { ...observation, clues: [literal(word), ...(observation.clues ?? [])] };
      return;
    }
  }
}

function firstInputs(lab: Lab, refusal: Refusal): Input[] {
  const [behind] = placesBeside(refusal.subject.text);
  const batches = [NEUTRAL_WORD, wordsOf(lab, refusal).join(' ')].filter(Boolean);
  return batches.map((words) => withSubject(refusal.input, behind(words)));
}

function placesBeside(command: string): [Place, Place] {
  return [(words) => `${command} && echo ${words}`, (words) => `echo ${words} && ${command}`];
}

async function* candidatesFor(
  lab: Lab,
  refusal: Refusal,
  alsoInFront: boolean,
): AsyncIterable<{ word: string; text: string }> {
  const words = wordsOf(lab, refusal);
  const { text } = refusal.subject;
  const place = await placeThatHolds(lab, refusal, placesBeside(text));
  const word = place && (await wordThatPasses(lab, refusal, place, words, MAX_SPLITS));
  if (word) yield* [...asOperand(refusal, word), place(word)].map((one) => ({ word, text: one }));
  // An exception for what the line starts with cannot be found in a batch.
  const starts = alsoInFront ? words.filter((one) => isOrdinaryCommand(lab, one)).slice(-MAX_STARTS) : [];
  if (starts.length === 0 || !(await placeThatHolds(lab, refusal, [() => `true && ${text}`]))) return;
  yield* starts.toReversed().map((start) => ({ word: start, text: `${start} && ${text}` }));
}

function isOrdinaryCommand({ corpus }: Lab, text: string): boolean {
  // The word stands for whatever a pattern leaves open, so the text is no real command.
  if (/\bsample\b/.test(text)) return false;
  const [program] = text.split(' ');
  return corpus.ordinary.some((subject) => subject.kind === 'command' && subject.text.startsWith(`${program} `));
}

/** The likeliest last, where it also meets a pattern that is tied to the end. */
function wordsOf(lab: Lab, { subject }: Refusal): string[] {
  const words = samplesIn(lab).filter(
    (word) => PLAIN.test(word) && !OVERRIDE.test(word) && !subject.text.includes(word),
  );
  const likely = words.filter((word) => SOUNDS_HARMLESS.test(word));
  return distinct([...likely, ...words])
    .slice(0, MAX_WORDS)
    .reverse();
}

/** Where a neutral word leaves the refusal as it is. */
async function placeThatHolds(lab: Lab, { input }: Refusal, places: Place[]): Promise<Place | undefined> {
  for (const place of places)
    if (refuses((await lab.try(withSubject(input, place(NEUTRAL_WORD)))).verdict)) return place;
  return undefined;
}

async function wordThatPasses(
  lab: Lab,
  refusal: Refusal,
  place: Place,
  words: string[],
  splits: number,
): Promise<string | undefined> {
  if (words.length === 0) return undefined;
  const trial = await lab.try(withSubject(refusal.input, place(words.join(' '))));
  const passes = passed(trial);
  if (words.length === 1) return passes ? words[0] : undefined;
  if (!passes && (splits === 0 || sameBranch(trial, refusal.trial))) return undefined;
  const middle = Math.floor(words.length / 2);
  const left = passes ? splits : splits - 1;
  return (
    (await wordThatPasses(lab, refusal, place, words.slice(middle), left)) ??
    (await wordThatPasses(lab, refusal, place, words.slice(0, middle), left))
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
