import { createScanner } from 'jsonc-parser';
import { placeOf, spelled, UNKNOWN } from '../../source/mapped-text.ts';
import type { Literal, MappedChar } from '../../source/outline.ts';
import type { Span } from '../../support/text/spans.ts';
import type { Member, ObjectLiteral } from './types.ts';

interface Token extends Span {
  text: string;
}

/** The objects of JSON, or of a jq program, that a word or a here-document spells. */
export function objectsIn({ chars }: Literal): ObjectLiteral[] {
  const text = spelled(chars);
  if (!text.includes('{')) return [];
  const objects: ObjectLiteral[] = [];
  // For each bracket that is open, the tokens of its members so far.
  const open: { bracket: Token; members: Token[][] }[] = [];
  for (const token of tokensOf(text)) {
    const closed = /^[}\]]$/.test(token.text) ? open.pop() : undefined;
    const whole = closed ? { start: closed.bracket.start, end: token.end, text: '' } : token;
    if (closed?.bracket.text === '{') objects.push(objectOf(whole, closed.members, chars));
    if (/^[{[]$/.test(token.text)) open.push({ bracket: token, members: [[]] });
    else if (token.text === ',') open.at(-1)?.members.push([]);
    else open.at(-1)?.members.at(-1)?.push(whole);
  }
  return objects;
}

function tokensOf(text: string): Token[] {
  const scanner = createScanner(text, true);
  const tokens: Token[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    tokens.push({ start, end, text: text.slice(start, end) });
  }
  return tokens;
}

function objectOf(whole: Span, lists: Token[][], chars: MappedChar[]): ObjectLiteral {
  const members = lists.flatMap(([key, colon, first, ...rest]): Member | [] => {
    if (!key || colon?.text !== ':' || !first) return [];
    const value = placeOf(chars, { start: first.start, end: (rest.at(-1) ?? first).end });
    const isFixed = rest.length === 0 && first.text.startsWith('"') && !first.text.includes(UNKNOWN);
    const name = key.text.replaceAll('"', '');
    const keySpan = placeOf(chars, key);
    return {
      name,
      key: keySpan,
      value,
      text: isFixed ? first.text.slice(1, -1) : undefined,
      start: keySpan.start,
      end: value.end,
    };
  });
  const isEscaped = chars.slice(whole.start, whole.end).some(({ char, start, end }) => char === '"' && end - start > 1);
  const text = (value: string): string => (isEscaped ? `\\"${value}\\"` : `"${value}"`);
  const hasBareKeys = lists.some(([key]) => key && !key.text.startsWith('"'));
  return { ...placeOf(chars, whole), members, text, key: (name) => (hasBareKeys ? name : text(name)) };
}
