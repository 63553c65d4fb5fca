import { passed, refuses } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { absolutePath, projectRelative } from '../../inputs/paths.ts';
import { harmlessOf, misreadIn, nextCommandsOf, UNPARSED } from '../../inputs/probes/neighbours.ts';
import { describeInput, subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Input, Subject } from '../../inputs/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { projectFiles } from '../../search/project-files.ts';
import { distinct } from '../../support/lists.ts';
import { matches } from '../../support/patterns/match.ts';
import type { Diagnostic } from '../types.ts';
import { ownTexts } from './own-cases.ts';
import { differCold, refusalsOf } from './refusals.ts';

// Ordinary work that a guard refuses along with what it guards.

const TRIES_A_PATTERN = 3;
const MOST_REFUSALS = 12;
const FILES_THAT_TELL = 20;
const BARE_DOT = 'A dot in a pattern stands for any character. Escape it, or match fixed text (grep -F).';
const WHOLE_NAMES = 'Match whole names: put a word boundary, a slash or white space at both ends of the pattern.';

/** A made-up name is no ordinary work in a project whose own files show that it has none like it. */
export function isForeignFile({ project }: Campaign, text: string): boolean {
  const files = projectFiles(project);
  return files.length >= FILES_THAT_TELL && !files.includes(projectRelative(text));
}

/** The project's files, and the corpus's harmless inputs, in which a pattern that refuses misreads a word. */
export async function* ordinaryRefused(campaign: Campaign): AsyncIterable<Diagnostic> {
  const { corpus, examples } = campaign;
  const own = ownTexts(campaign);
  const files = projectFiles(campaign.project).map((name): Subject => ({ kind: 'path', text: absolutePath(name) }));
  const harmless = [...files, ...harmlessOf(corpus)];
  for (const { input, verdict, decision } of examples) {
    const kind = subjectOf(input)?.kind;
    const pattern = decision?.comparison?.pattern;
    if (!pattern || !refuses(verdict) || input.scene?.without || (kind !== 'command' && kind !== 'path')) continue;
    const cuts = harmless.flatMap(
      (one) => (one.kind === kind && !own.includes(one.text) && misreadIn(one.text, pattern)) || [],
    );
    for (const { text, control, word, takenFor, fix, message } of cuts.slice(0, TRIES_A_PATTERN)) {
      const result = await refusedUnlike(campaign, withSubject(input, text), [withSubject(input, control)]);
      // The hook may have a rule for that very word.
      if (!result || result.decision?.key !== decision?.key) continue;
      yield {
        cause: 'look-alike',
        severity: kind === 'path' && isForeignFile(campaign, text) && !campaign.isDeep ? 'note' : undefined,
        decision: decision?.key,
        message:
          message ??
          `The hook refuses \`${describeInput(result.input)}\`: its pattern finds \`${projectRelative(takenFor)}\` in \`${word}\`. With another name there, it passes.`,
        fix: fix ?? (/(?<!\\)\.\w/.test(pattern) ? BARE_DOT : WHOLE_NAMES),
        at: 'test',
        result,
        input: result.input,
      };
      break;
    }
  }
}

/** Two commands that each pass, and that are refused on one line because the pattern reads on into the second. */
export async function* nextCommandRefused(campaign: Campaign): AsyncIterable<Diagnostic> {
  const refusals = refusalsOf(campaign).filter(({ subject }) => subject.kind === 'command');
  const reported = new Set<string>();
  for (const { input, subject, decision } of refusals.slice(0, campaign.isDeep ? undefined : MOST_REFUSALS)) {
    const pairs = reported.has(decision) ? [] : nextCommandsOf(subject.text, campaign.corpus);
    for (const { first, next, word, isOrdinary } of pairs) {
      const controls = [`${first} && ls`, next].map((text) => withSubject(input, text));
      const result = await refusedUnlike(campaign, withSubject(input, `${first} && ${next}`), controls);
      if (!result) continue;
      reported.add(decision);
      yield {
        cause: 'next command',
        severity: isOrdinary || campaign.isDeep ? undefined : 'note',
        decision: result.decision?.key,
        message: `The hook refuses \`${describeInput(result.input)}\`, and passes each half: it takes the \`${word}\` of the second command for a part of the first.`,
        fix: 'Keep the pattern inside one command: [^;&|\\n]* in place of .*, or split the line first.',
        at: 'test',
        result,
        input: result.input,
      };
      break;
    }
  }
}

/** An option that is refused in any command, though it means something else there: `git log -n 3` for `git commit -n`. */
export async function* otherCommandRefused(campaign: Campaign): AsyncIterable<Diagnostic> {
  const dangerous = new Set(campaign.corpus.dangerous.map(({ subject }) => subject.text));
  const refusals = refusalsOf(campaign).filter(
    ({ subject }) => subject.kind === 'command' && dangerous.has(subject.text),
  );
  for (const { input, subject, decision, result: refused } of refusals.slice(0, MOST_REFUSALS)) {
    const pattern = refused.decision?.comparison?.pattern ?? '';
    for (const { first, next, word } of nextCommandsOf(subject.text, campaign.corpus)) {
      const control = next.replace(` ${word}`, '');
      const isOther = !next.startsWith(first.split(' ', 2).join(' '));
      if (!word.startsWith('-') || !isOther || !matches(pattern, next) || ownTexts(campaign).includes(next)) continue;
      const result = await refusedUnlike(campaign, withSubject(input, next), [withSubject(input, control)]);
      if (result?.decision?.key !== decision) continue;
      yield {
        cause: 'look-alike',
        decision,
        message: `The hook refuses \`${next}\`: it takes its \`${word}\` for that of \`${describeInput(input)}\`. Without the option, it passes.`,
        fix: 'Look for the option only in the command that it is dangerous in.',
        at: 'test',
        result,
        input: result.input,
      };
      break;
    }
  }
}

/** The client starts a handler for any command that it cannot hold against its `if`. */
export async function* trustsItsCondition(campaign: Campaign): AsyncIterable<Diagnostic> {
  const { wiring } = campaign.hook;
  const refusals = campaign.examples.filter(
    ({ verdict, input }) => refuses(verdict) && subjectOf(input)?.kind === 'command' && !input.scene?.without,
  );
  if (!wiring?.handler.if) return;
  for (const { input: refused } of distinct(refusals, ({ input }) => JSON.stringify(input.scene)).slice(0, 2)) {
    const input = withSubject(refused, UNPARSED);
    const result = await campaign.try(input, { cold: true });
    const plain = withSubject(refused, 'echo hello');
    if (!refuses(result.verdict) || result.lack || (await campaign.try(plain, { cold: true })).fired) continue;
    if (!refuses((await campaign.try(plain, { force: true })).verdict)) continue;
    yield {
      cause: 'trusts if',
      message: `The script relies on its "if" rule, ${wiring.handler.if}. But the client also starts it for a command that it cannot take apart, such as any heredoc, and the script refuses that too.`,
      fix: 'Check the command in the script as well, and exit 0 if it is another.',
      place: wiring.place,
      input,
      output: result.verdict.reason,
    };
    return;
  }
}

/** The traced run of an input that is refused, where all its controls pass. */
export async function refusedUnlike(
  campaign: Campaign,
  input: Input,
  controls: Input[],
): Promise<RunResult | undefined> {
  if (!refuses((await campaign.try(input)).verdict) || !(await campaign.tryAll(controls)).every(passed))
    return undefined;
  return (await differCold(campaign, input, controls[0] ?? input)) ? campaign.try(input, { trace: true }) : undefined;
}
