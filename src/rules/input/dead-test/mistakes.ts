import { extname } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import { mainSlotOf, subjectsOf } from '../../../inputs/subjects.ts';
import type { Subject } from '../../../inputs/types.ts';
import { objectIn } from '../../../protocol/shapes.ts';
import type { Campaign } from '../../../search/campaign.ts';
import { outcomeKey } from '../../../search/goals.ts';
import { tokensBehind } from '../../../source/spots.ts';
import { textAt } from '../../../support/json/values.ts';
import { fromAnyDialect, fromBasic, fromGlob } from '../../../support/patterns/dialect.ts';
import { matches } from '../../../support/patterns/match.ts';
import { samplesOf } from '../../../support/patterns/samples.ts';
import { textOf } from '../../../support/text/spans.ts';
import type { Suspicion, Tested } from './types.ts';

type Mistake = (tested: Tested, campaign: Campaign) => Suspicion | undefined;

export const MISTAKES: Mistake[] = [jsonQuotes, wholePayload, lostBackslash, takenLiterally, dotOnOneSide, letterCase];

/** What a pattern has, and no command: `rm -rf .*`, `curl|sh` and `C:\system32` may be meant as they stand. */
const OF_PATTERNS = [
  /\\[sSwd][+*]|\\\.[\w(]|\[\[:\w+:\]\]/,
  /[\w ]\.[*+] ?[\w\\-]/,
  /\([\w .-]+(\|[\w .-]+)+\)/,
  /^\^[\w(]/,
  /\w \S*\w\|\w+ \S|\w\|[\w .-]+\|\w/,
];
/** A path holds neither a bar nor a star. */
const OF_PATH_PATTERNS = /\w\|[\w./]|\w\$$/;
const OF_GLOBS = /\*/;

function jsonQuotes({ test, result }: Tested, campaign: Campaign): Suspicion | undefined {
  const { subject = '', pattern } = test;
  const isRaw = /^"[^"]+"$/.test(subject) && JSON.stringify(result.payload).includes(`:${subject}`);
  if (!isRaw || hasHeld(test, campaign) || !result.trace?.programs.some(({ argv }) => argv[0] === 'jq'))
    return undefined;
  return {
    cause: 'quotes',
    meant: pattern,
    subjectOf: (text) => text.slice(1, -1),
    why: 'The text still has the quotes of JSON around it.',
    fix: 'Call jq with -r.',
  };
}

function wholePayload({ test, result: { payload } }: Tested, campaign: Campaign): Suspicion | undefined {
  const slot = mainSlotOf(payload);
  const subjectOf = (text: string): string => textAt(objectIn(text), slot) ?? '';
  const isAnchored = /^\^|\$$/.test(test.pattern) && test.subject?.startsWith('{"session_id"');
  if (!isAnchored || !subjectOf(test.subject ?? '') || hasHeld(test, campaign)) return undefined;
  if (!samplesOf(test.pattern).every((sample) => /^[\w./][^"]+$/.test(sample))) return undefined;
  return {
    cause: 'whole payload',
    meant: test.pattern,
    subjectOf,
    why: 'It is held against all of the JSON on stdin, which starts and ends with a brace.',
    fix: `Take out .${slot} first.`,
  };
}

function lostBackslash({ test }: Tested, { model }: Campaign): Suspicion | undefined {
  const inSource = test.written.replaceAll('\b', '\\b');
  const [phrase] = inSource.length > 2 ? tokensBehind(model, inSource) : [];
  if (!phrase) return undefined;
  const { language, source } = phrase.in;
  const spelled = textOf(source, phrase.token);
  // To bash, a backslash in a bare word only quotes the next letter.
  const isBare = language === 'shell' && /=~\s+$/.test(source.slice(Math.max(0, phrase.offset - 8), phrase.offset));
  const [, quoted] = (language !== 'shell' && /^['"`](.*)['"`]$/.exec(spelled)) || [];
  const written = isBare ? spelled : (quoted?.replaceAll('\\\\', '\\') ?? inSource);
  const bare = (text: string): string => text.replaceAll('\\', '');
  if (written === test.written || bare(written) !== bare(inSource) || !/\\[sSdwb]/.test(written)) return undefined;
  const got = isBare ? fromAnyDialect(written.replace(/\\([a-zA-Z])/g, '$1')) : test.pattern;
  const missed = samplesOf(written).find((sample) => !matches(got, sample));
  if (!missed) return undefined;
  const fixes: Record<string, string> = {
    shell: 'Write [[:space:]], [0-9] or [[:alnum:]_] in its place.',
    python: 'Make it a raw string: r"...".',
  };
  return {
    cause: 'backslash',
    meant: escapeRegExp(missed.trim()),
    written,
    // A trace reads the pattern as it is written.
    shows: ({ result }) => isBare || !result,
    why: `The ${isBare ? 'shell' : 'string'} has used up the pattern's backslashes.`,
    fix: fixes[language] ?? 'Write it as a /pattern/, or double each backslash.',
  };
}

function takenLiterally({ test, result }: Tested): Suspicion | undefined {
  const { written, pattern } = test;
  const kind = kindOfSubject({ test, result });
  if (!kind || kind === 'content' || kind === 'output') return undefined;
  const isBasic =
    !/\\[(|+{?]/.test(written) && fromBasic(written) !== written && pattern === fromAnyDialect(fromBasic(written));
  if (!isBasic && !matches(pattern, written)) return undefined;
  if (JSON.stringify(result.payload).includes(written)) return undefined;
  // The stars of a shell's glob do their work.
  const plain = isBasic || pattern.includes('\\*') ? written : written.replaceAll('*', ' ');
  const isPattern = OF_PATTERNS.some((sign) => sign.test(plain)) || (kind === 'path' && OF_PATH_PATTERNS.test(plain));
  if (!isPattern && !(kind === 'path' && OF_GLOBS.test(plain))) return undefined;
  // A shell's own stars may stand around it.
  const meant = isPattern ? fromAnyDialect(written.replace(/^\*|(?<![.\]])\*$/g, '')) : `${fromGlob(written)}$`;
  if (samplesOf(meant).some((sample) => matches(pattern, sample))) return undefined;
  return {
    cause: 'plain text',
    meant,
    why: `It is written as a ${isPattern ? 'regular expression' : 'glob'}, but compared as plain text.`,
    fix: isPattern
      ? 'Match it as a pattern: re.search, RegExp, grep -E, or [[ =~ ]] with no quotes around it.'
      : 'Match it as a glob (fnmatch, or [[ == ]] with no quotes around it), or compare the ending.',
  };
}

function dotOnOneSide({ test, result }: Tested, campaign: Campaign): Suspicion | undefined {
  const { subject, written, pattern } = test;
  const ending = extname(subjectsOf({ ...result.input, fields: result.payload }).find(isPath)?.text ?? '');
  const hasDot = subject === ending;
  const isWhole = pattern === `^${escapeRegExp(written)}$` && (hasDot ? /^\w+$/ : /^\.\w+$/).test(written);
  if (!ending || !isWhole || (!hasDot && subject !== ending.slice(1)) || hasHeld(test, campaign)) return undefined;
  // Beside endings that work, it may be the whole name of a file, such as Dockerfile.
  const others = result.trace?.comparisons.filter((one) => one.subject === subject && one.written !== '') ?? [];
  if (others.some((one) => one.written.startsWith('.') === hasDot)) return undefined;
  return {
    cause: 'dot',
    meant: `^${escapeRegExp(hasDot ? `.${written}` : written.slice(1))}$`,
    why: `The file's ending comes ${hasDot ? 'with' : 'without'} its dot.`,
    fix: `Compare it with "${hasDot ? `.${written}` : written.slice(1)}".`,
  };
}

function letterCase({ test }: Tested, campaign: Campaign): Suspicion | undefined {
  const { subject = '', pattern } = test;
  const isLower = subject !== subject.toUpperCase();
  const changed = (text: string): string => (isLower ? text.toLowerCase() : text.toUpperCase());
  if (!/[a-z]/i.test(subject) || subject !== changed(subject) || hasHeld(test, campaign)) return undefined;
  const samples = samplesOf(pattern).filter((sample) => matches(pattern, sample));
  if (samples.length === 0 || samples.some((sample) => matches(pattern, changed(sample)))) return undefined;
  return {
    cause: 'letter case',
    meant: pattern,
    shows: (seen, { input }) =>
      !seen.result &&
      seen.subject === changed(seen.subject ?? '') &&
      subjectsOf(input).some(({ text }) => samples.some((sample) => text.includes(sample.trim()))),
    why: `The text has been put in ${isLower ? 'lower' : 'upper'} case by then.`,
    fix: `Write the pattern in ${isLower ? 'lower' : 'upper'} case too.`,
  };
}

function hasHeld(test: Tested['test'], { coverage }: Campaign): boolean {
  return coverage.hasOutcome(outcomeKey(test, true));
}

function kindOfSubject({ test: { subject = '' }, result: { input, payload } }: Tested): Subject['kind'] | undefined {
  const wanted = subject.trim().toLowerCase();
  const subjects = subjectsOf({ ...input, fields: payload });
  return subjects.find(({ text }) => wanted.length > 2 && text.toLowerCase().includes(wanted))?.kind;
}

function isPath({ kind }: Subject): boolean {
  return kind === 'path';
}
