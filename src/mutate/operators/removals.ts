import type { Language } from '../../discover/types.ts';
import type { Outline, Row } from '../../source/outline.ts';
import type { Span } from '../../support/text/spans.ts';
import { contains, excerpt, textOf } from '../../support/text/spans.ts';
import type { Mutation } from '../types.ts';

const WORDS: Partial<Record<Language, { true: string; false: string; nothing: string }>> = {
  shell: { true: 'true', false: 'false', nothing: ':' },
  python: { true: 'True', false: 'False', nothing: 'pass' },
};
const IN_JAVASCRIPT = { true: 'true', false: 'false', nothing: 'void 0' };

/** Without this the self-test would not start either, and so would seem to pass. */
const STARTS_PROGRAM = /__name__|require\.main|import\.meta|BASH_SOURCE|^_?main\b/;
/** Calls that steer, which other mutations cover, and those that only set things up. */
const NO_WORK =
  /exit$|^(return|break|continue|set|shopt|trap|cd|source|\.|local|export|declare|read|shift|true|:|\[|test)$/;
/** What goes to stderr is a reason or a log line, and neither is compared. */
const TO_STDERR = />&2|stderr|console\.(error|warn)/;

/** Makes a condition never hold, and always. Either takes one of its two branches away. */
export function constantConditions(source: string, { branches }: Outline, language: Language): Mutation[] {
  const words = WORDS[language] ?? IN_JAVASCRIPT;
  const conditions = branches.flatMap(({ condition, negated }) =>
    negated && !STARTS_PROGRAM.test(textOf(source, condition)) ? condition : [],
  );
  return conditions.flatMap((condition) =>
    (['false', 'true'] as const).map((value) => ({
      ...condition,
      text: words[value],
      change: `taking the condition ${excerpt(source, condition)} to be ${value}`,
    })),
  );
}

/** Takes away a command or call whose value is not used: one that prints, writes or starts something. */
export function removedCalls(source: string, outline: Outline, language: Language): Mutation[] {
  const { nothing } = WORDS[language] ?? IN_JAVASCRIPT;
  const values: Span[] = [...outline.literals, ...outline.branches.map(({ condition }) => condition)];
  const works = (row: Row): boolean => {
    const text = textOf(source, row);
    // The body of a heredoc lies outside its command, and a call that is handed a function may be the whole program.
    const isWhole = !/(?<!<)<<(?!<)/.test(text) && !outline.functions.some((inner) => contains(row, inner));
    const isCall = !row.table.startsWith('@') && !values.some((value) => contains(value, row));
    return isCall && isWhole && !NO_WORK.test(row.table) && !STARTS_PROGRAM.test(row.table) && !TO_STDERR.test(text);
  };
  return outline.rows
    .filter(works)
    .map(({ start, end }) => ({ start, end, text: nothing, change: `removing ${excerpt(source, { start, end })}` }));
}
