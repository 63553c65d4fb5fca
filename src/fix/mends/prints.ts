import { answerWithin } from '../../exec/reading/intents.ts';
import { factsOf } from '../../protocol/events.ts';
import { UNKNOWN } from '../../source/mapped-text.ts';
import { contains, textOf } from '../../support/text/spans.ts';
import type { Print } from '../code/types.ts';
import type { Mend, Problem } from '../types.ts';
import { blockOf, exitsAfter, nearest, type Site, sitesOf } from './site.ts';

/** Shorter pieces of text turn up in an output by chance. */
const SHORTEST_PIECE = 4;
const MAKES_JSON = /json\.dumps?\b|JSON\.stringify|^jq\b|\{\s*\\?"\w+\\?"\s*:/;

/** The prints whose own words are in an output. */
export function printsOf({ file, code }: Site, output = ''): Print[] {
  return code.prints.filter((print) => {
    // A here-document's text starts on the line after its command.
    const reach = { start: print.start, end: file.source.indexOf('\n', print.end) + 1 };
    const hasText = textOf(file.source, print).includes('<<');
    const tokens = file.tokens.filter((token) => contains(print, token) || (hasText && token.start === reach.end));
    const pieces = tokens
      .flatMap(({ text }) => text.split(new RegExp(`${UNKNOWN}|\\n|\\\\n|%[sd]`)))
      .map((piece) => piece.trim());
    const telling = pieces.filter((piece) => piece.length >= SHORTEST_PIECE);
    return telling.some((piece) => output.includes(piece));
  });
}

export function* noiseOnStderr(problem: Problem): Iterable<Mend> {
  const { before, after } = answerWithin(problem.finding.output ?? '') ?? {};
  for (const site of sitesOf(problem)) {
    const noise = printsOf(site, `${before}\n${after}`).filter(
      (print) => print.stream === 'stdout' && !printsJson(site, print),
    );
    yield* site.mend(
      'Print nothing but the JSON on stdout',
      noise.flatMap(({ switched }) => switched),
      'refuses',
    );
  }
}

export function* jsonOnStdout(problem: Problem): Iterable<Mend> {
  for (const site of sitesOf(problem)) {
    const answers = site.code.prints.filter(
      (print) =>
        print.stream === 'stderr' &&
        (printsJson(site, print) || printsOf(site, problem.finding.output).includes(print)),
    );
    for (const { switched } of nearest(site, answers))
      yield* site.mend('Print the JSON on stdout', switched, 'refuses');
  }
}

export function* encoded(problem: Problem): Iterable<Mend> {
  for (const site of sitesOf(problem))
    for (const print of nearest(
      site,
      site.code.prints.filter(({ stream }) => stream === 'stdout'),
    ))
      yield* site.mend('Print the answer as JSON', site.code.asJson(print), 'refuses');
}

/** The advice is printed by the statement that spells it, or else by the next one in that block. */
export function* asContext(problem: Problem): Iterable<Mend> {
  const event = problem.hook?.wiring?.event ?? '';
  if (factsOf(event).context !== 'model' || problem.hook?.wiring?.handler.async) return;
  for (const site of sitesOf(problem)) {
    const { prints } = site.code;
    const { offset } = site;
    const here = { start: offset ?? 0, end: offset ?? 0 };
    const next =
      offset === undefined
        ? []
        : prints.filter((print) => print.end > offset && contains(blockOf(site, here) ?? here, print));
    const [print] = [...nearest(site, printsOf(site, problem.finding.output)), ...next];
    const run = print ? runAround(prints, print) : [];
    if (run.length > 0 && !run.some((one) => printsJson(site, one) || givesReason(site, one)))
      yield* site.mend('Give the text to the model as additionalContext', site.code.asContext(run, event));
  }
}

/** The prints that come one after another. The client takes only one answer. */
function runAround(prints: Print[], print: Print): Print[] {
  const index = prints.indexOf(print);
  const first = prints.findLastIndex(({ follows }, at) => at <= index && !follows);
  const end = prints.findIndex(({ follows }, at) => at > index && !follows);
  return prints.slice(first, end < 0 ? undefined : end);
}

/** What is printed on the way to a failing exit is the reason for it, and no advice. */
function givesReason(site: Site, print: Print): boolean {
  return exitsAfter(site, print).some(({ code }) => code !== 0);
}

function printsJson({ file }: Site, print: Print): boolean {
  return MAKES_JSON.test(textOf(file.source, print));
}
