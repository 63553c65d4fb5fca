import { mapStrings } from '../support/json/values.ts';
import { UserError } from '../support/user-error.ts';

// A large input is a little text many times over. Reports and stored files say that, as `@REPEAT6000:text@END@`.

const SHORTEST_RUN = 2000;
const LONGEST_UNIT = 100;
const MOST_CHARACTERS = 16 * 1024 * 1024;
const REPEAT = /@REPEAT(\d{1,8}):(.{1,100}?)@END@/gs;

export function withRepeatsFolded<T>(value: T): T {
  return mapStrings(value, fold) as T;
}

export function withRepeatsUnfolded<T>(value: T): T {
  if (!JSON.stringify(value)?.includes('@REPEAT')) return value;
  return mapStrings(value, (text) =>
    text.replace(REPEAT, (_, count: string, unit: string) => {
      if (Number(count) * unit.length <= MOST_CHARACTERS) return unit.repeat(Number(count));
      throw new UserError(`@REPEAT${count} would make a text of more than ${MOST_CHARACTERS} characters.`);
    }),
  ) as T;
}

/** Folds the run that goes through the middle of the text. */
function fold(text: string): string {
  if (text.length < SHORTEST_RUN) return text;
  const middle = Math.floor(text.length / 2);
  const size = text.indexOf(text.slice(middle, middle + 2 * LONGEST_UNIT), middle + 1) - middle;
  if (size < 1 || size > LONGEST_UNIT) return text;
  let start = middle;
  while (start > 0 && text[start - 1] === text[start - 1 + size]) start--;
  const unit = text.slice(start, start + size);
  let count = 1;
  while (text.startsWith(unit, start + count * size)) count++;
  if (count * size < SHORTEST_RUN / 2 || unit.includes('@')) return text;
  return `${text.slice(0, start)}@REPEAT${count}:${unit}@END@${text.slice(start + count * size)}`;
}
