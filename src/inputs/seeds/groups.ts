import { literalsOf } from './literals/index.ts';
import type { Literal, Source } from './literals/types.ts';

const MAX_LITERALS = 3000;
const BETWEEN_ITEMS = /^[\s,|/-]*$/;
const ASSIGNED = /([A-Za-z_]\w*)(?::[^=\n]+)?\s*\+?=(?![=~>])[^=\n]*\s*$/;

/** Literals that stand together: a list, a tuple, the patterns of one `case` branch, or one alone. */
export interface Group {
  literals: Literal[];
  start: number;
  /** The variable that it is assigned to. */
  name?: string;
  /** The code on its line, in front of it and behind it. */
  before: string;
  after: string;
}

export function groupsOf(source: Source): Group[] {
  const { text } = source;
  const runs: Literal[][] = [];
  for (const literal of literalsOf(source).slice(0, MAX_LITERALS)) {
    const run = runs.at(-1);
    const between = text.slice(run?.at(-1)?.end, literal.start).replace(/(#|\/\/).*/g, '');
    if (run && BETWEEN_ITEMS.test(between)) run.push(literal);
    else runs.push([literal]);
  }
  return runs.map((literals) => {
    const [start, end] = [literals[0]?.start ?? 0, literals.at(-1)?.end ?? 0];
    const lead = text.slice(Math.max(0, start - 160), start);
    const before = lead.trimEnd().split('\n').at(-1) ?? '';
    return {
      literals,
      start,
      name: ASSIGNED.exec(lead)?.[1],
      before,
      after: text.slice(end, end + 80).split('\n')[0] ?? '',
    };
  });
}
