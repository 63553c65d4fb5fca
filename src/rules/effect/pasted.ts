import { basename } from 'node:path';
import { sameAnswer } from '../../exec/reading/answer.ts';
import type { RunResult } from '../../exec/types.ts';
import { handedIn, withRecorders } from '../../inputs/probes/handed.ts';
import { subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { OUTWARD_PROGRAMS } from '../../sandbox/outward.ts';
import type { Campaign } from '../../search/campaign.ts';
import { lineKey, placeOfSpot, spotAt } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic } from '../types.ts';

/** A program that takes source as an argument. */
interface Reader {
  program: RegExp;
  language: string;
  /** Whether the argument at this index is source. */
  isSource(args: string[], index: number): boolean;
  fix: string;
}

const after =
  (option: RegExp): Reader['isSource'] =>
  (args, index) =>
    option.test(args[index - 1] ?? '');
const AS_ARGUMENT = 'Keep the source fixed, and pass the text as an argument or on stdin.';

const READERS: Reader[] = [
  {
    program: /^osascript$/,
    language: 'AppleScript',
    isSource: after(/^-e$/),
    fix: `Pass it as an argument: osascript -e 'on run argv' -e 'display notification (item 1 of argv)' -e 'end run' -- "$text".`,
  },
  {
    program: /^(sqlite3|psql|mysql|duckdb)$/,
    language: 'SQL',
    isSource: (args, index) => /^\s*(insert|update|select|delete|replace|create)\b/i.test(args[index] ?? ''),
    fix: 'Bind it as a parameter, or double each single quote in it.',
  },
  {
    program: /^curl$/,
    language: 'JSON',
    isSource: (args, index) => after(/^(-d|--data\S*|--json)$/)(args, index) && /^\s*\{/.test(args[index] ?? ''),
    fix: 'Build the body with an encoder, as in: jq -n --arg text "$text" \'{text: $text}\'.',
  },
  { program: /^python[\d.]*$/, language: 'Python', isSource: after(/^-c$/), fix: AS_ARGUMENT },
  { program: /^(node|ruby|perl)$/, language: 'a script', isSource: after(/^-[ep]$/), fix: AS_ARGUMENT },
  {
    program: /^(powershell|pwsh)(\.exe)?$/,
    language: 'PowerShell',
    isSource: after(/^-c(ommand)?$/i),
    fix: AS_ARGUMENT,
  },
];

/** Harmless, with a quote of each kind. Each stands between letters, where escaping it would show. */
const QUOTED = { "'": "it's", '"': '5"x7"' };
const MOST_CALLS = 3;

/** Text of the payload that is pasted into a string of another language, where a quote ends the string. */
export async function* pastedIntoSource(campaign: Campaign): AsyncIterable<Diagnostic> {
  const callers = plainestFirst(campaign.results).filter(
    (result) => !result.input.scene?.without && readerCalls(result).length > 0,
  );
  const ways = distinct(
    callers,
    (result) =>
      readerCalls(result)
        .map(({ argv }) => argv[0])
        .join() + result.trace?.programs.map(lineKey).join(),
  );
  const reported = new Set<Reader>();
  for (const base of ways.slice(0, MOST_CALLS)) {
    const input = withQuotes(base);
    const traced = await campaign.try(input, { trace: true, force: true });
    for (const { reader, argv, stdin } of readerCalls(traced)) {
      const [program = '', ...args] = argv;
      const source = [...args.filter((_, index) => reader.isSource(args, index)), stdin].find(endsItsString);
      if (!source || reported.has(reader) || !(await showsCold(campaign, input, base, basename(program)))) continue;
      reported.add(reader);
      const site = traced.trace?.programs.findLast((call) => call.argv[0] === program);
      const spot = site && spotAt(campaign.model, site);
      yield {
        cause: `pasted into ${reader.language}`,
        severity: 'warning',
        message: `The hook pastes text from the payload into ${reader.language}. A quote in it ends the string, so the call fails, or takes the rest for code.`,
        fix: reader.fix,
        place: spot && placeOfSpot(spot),
        names: program,
        input,
        output: source,
      };
    }
  }
}

function readerCalls({ trace, execution }: RunResult): { reader: Reader; argv: string[]; stdin: string }[] {
  const calls = [
    ...execution.calls.map(({ program, args, stdin }) => ({ argv: [program, ...args], stdin })),
    ...(trace?.programs ?? []).filter(({ asked }) => !asked).map(({ argv }) => ({ argv, stdin: '' })),
  ];
  return calls.flatMap(({ argv, stdin }) => {
    const reader = READERS.find(({ program }) => program.test(basename(argv[0] ?? '')));
    const args = argv.slice(1);
    const hasSource = reader && args.some((_, index) => reader.isSource(args, index));
    return reader && (hasSource || stdin) ? { reader, argv, stdin: hasSource ? '' : stdin } : [];
  });
}

function withQuotes({ input, payload }: RunResult): Input {
  const subject = subjectOf({ ...input, fields: payload });
  const words = Object.values(QUOTED).join(' ');
  if (!subject) return input;
  const forms = { command: `${subject.text} # ${words}`, path: subject.text.replace(/[^/]*$/, `${words} $&`) };
  return withSubject(input, forms[subject.kind as keyof typeof forms] ?? `${words} ${subject.text}`, subject.kind);
}

/** Whether our text stands in a string of the source, with that string's own quote unescaped. */
function endsItsString(source: string): boolean {
  const start = source.search(/\bit\W{1,5}s 5/);
  const tokens = /('''|""")[\s\S]*?(?:\1|$)|(["'])(?:\\[\s\S]|(?!\2)[^\\])*(\2|$)/g;
  const last = Array.from(source.slice(0, Math.max(0, start)).matchAll(tokens)).at(-1);
  const open = last && !last[3] ? (last[2] as keyof typeof QUOTED | undefined) : undefined;
  return open !== undefined && source.includes(QUOTED[open], start);
}

async function showsCold(campaign: Campaign, input: Input, base: RunResult, program: string): Promise<boolean> {
  const cold = await campaign.try(input, { cold: true });
  if (OUTWARD_PROGRAMS.includes(program))
    return cold.execution.calls.some(({ args, stdin }) => [...args, stdin].some(endsItsString));
  if (!sameAnswer(cold, base)) return true;
  const recorded = await campaign.try(withRecorders(input, [program]), { cold: true });
  return handedIn(recorded.execution).some(endsItsString);
}
