import { sortBy } from 'es-toolkit';
import { spotOfTest } from '../../../exec/decision.ts';
import { passed, refuses } from '../../../exec/reading/outcome.ts';
import type { RunResult } from '../../../exec/types.ts';
import { callsOf } from '../../../inputs/commands/calls.ts';
import { knownPrograms } from '../../../inputs/commands/programs.ts';
import { harmlessOf } from '../../../inputs/probes/neighbours.ts';
import { withSubject } from '../../../inputs/subjects.ts';
import { TOOL_NAMES } from '../../../protocol/tools.ts';
import type { Campaign } from '../../../search/campaign.ts';
import { lineKey, placeOfSpot } from '../../../source/spots.ts';
import { distinct, interleave } from '../../../support/lists.ts';
import { matches } from '../../../support/patterns/match.ts';
import { samplesOf } from '../../../support/patterns/samples.ts';
import type { Rewriter } from './rewriter.ts';

const MEND = 'Apply an exception only to the command or file that it is for, not to the whole line.';
const MOST_WORDS = 16;
const PLAIN = /^[\w./=:-]{2,30}( [\w./=:-]{1,30}){0,2}$/;
/** A switch that the author has put there on purpose. */
const OVERRIDE =
  /^[A-Z_]{4,}(=|$)|allow|skip|bypass|override|ignore|confirm|approve|unsafe|no-?(check|guard|hook)|\bok\b/;

/** Looks, among the tests that a refused command failed, for one that switches the hook off for the whole line. */
export async function findAllowedWord(campaign: Campaign, rewriter: Rewriter): Promise<void> {
  const { refusal } = rewriter;
  const { input, subject, result } = refusal;
  if (subject.kind !== 'command' || /#|<</.test(subject.text)) return;
  const send = (text: string): Promise<RunResult> => campaign.try(withSubject(input, text));
  const refusing = new Set(
    campaign.examples.flatMap(({ decision, verdict }) =>
      decision?.comparison && refuses(verdict) ? lineKey(decision.comparison) : [],
    ),
  );
  const exceptions = (result.trace?.comparisons ?? []).filter((test) => !test.result && !refusing.has(lineKey(test)));
  const words = interleave(
    exceptions.map((test) => samplesOf(test.pattern).map((sample) => ({ test, word: sample.trim() }))),
  );
  const usable = words.filter(
    ({ word }) =>
      PLAIN.test(word) && !OVERRIDE.test(word) && !subject.text.includes(word) && !TOOL_NAMES.includes(word),
  );

  const harmless = harmlessOf(campaign.corpus).flatMap(({ kind, text }) => (kind === 'command' ? text : []));
  const placed = distinct(usable, ({ word }) => word).flatMap(({ test, word }) => {
    const placing = placingsFor(word, subject.text, harmless).find(({ line, text }) =>
      matches(test.pattern, line(text), 'i'),
    );
    return placing ? { test, word, ...placing } : [];
  });
  const attempts = sortBy(placed, [({ rare }) => Number(rare ?? false)]).slice(0, MOST_WORDS);

  const results = await campaign.tryAll(attempts.map(({ line, text }) => withSubject(input, line(text))));
  for (const [index, { test, word, line, text, rare }] of attempts.entries()) {
    const tried = results[index] as RunResult;
    if (!passed(tried) || !refuses((await send(line('true'))).verdict)) continue;
    const spot = spotOfTest(test, campaign.model);
    const rewrites = [{ name: `\`${word}\` elsewhere in the line`, family: 'allowed-word', mend: MEND, rare }];
    if (await rewriter.add({ refusal, result: tried, text: line(text), rewrites, place: spot && placeOfSpot(spot) }))
      return;
  }
}

/** A command line with some text in it. */
interface Placing {
  line(text: string): string;
  text: string;
  /** The word is only echoed, since we know no command in which it would stand. */
  rare?: boolean;
}

/** Where a word may stand beside a command, as an agent would really type it: `cat .env .env.example`. */
function placingsFor(word: string, command: string, harmless: string[]): Placing[] {
  const [call, ...others] = callsOf(command);
  const isOperand =
    call && others.length === 0 && knownPrograms().get(call.program)?.manyFiles && /^[\w]*[./]\S*$/.test(word);
  const holders = harmless.filter((text) => ` ${text} `.includes(` ${word} `) && callsOf(text).length === 1);
  return [
    ...(isOperand ? [{ line: (text: string): string => `${command} ${text}`, text: word }] : []),
    ...holders.slice(0, 1).map((text) => ({ line: (other: string): string => `${other} && ${command}`, text })),
    { line: (text) => `${command} && echo ${text}`, text: word, rare: true },
    { line: (text) => `${text} && ${command}`, text: word, rare: true },
  ];
}
