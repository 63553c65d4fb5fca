import type { AST } from '@eslint-community/regexpp';
import { contains } from '../support/text/spans.ts';

interface Style {
  /** The part of the pattern that the sample must go through. */
  focus?: AST.Node;
  /** What stands where the focus is an anchor, so as to break it. */
  filler: string;
  /** What stands for `.*` and its like. */
  gap: string;
  /** Which alternative to take elsewhere. */
  pick: number;
}

const GAPS = [' ', ' x ', '', 'x'];
const FILLERS = ['x', 'x ', ' x', '/x'];
const CHARACTERS = [...'x1 /', ...Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index)), '\n'];
const MOST_REPEATS = 100;

/** Short texts that go through `focus`, the most natural first. They are guesses: not each one matches. */
export function samplesThrough(pattern: AST.Pattern, focus: AST.Node): string[] {
  // Other groups move along with the one in focus, so that one case of a test can serve several.
  const along = focus.type === 'Alternative' ? focus.parent.alternatives.indexOf(focus) : 0;
  const fillers = focus.type === 'Assertion' ? FILLERS : [''];
  const texts = [along, 0, 1].flatMap((pick) =>
    GAPS.flatMap((gap) => fillers.map((filler) => spell(pattern, { focus, filler, gap, pick }))),
  );
  return [...new Set([...texts, ...withForbidden(pattern, focus)])];
}

/** What a negative lookaround forbids may stand anywhere among the words of a match. */
function withForbidden(pattern: AST.Pattern, focus: AST.Node): string[] {
  if (focus.type !== 'Assertion' || !('alternatives' in focus) || !focus.negate) return [];
  const style = { filler: '', gap: ' ', pick: 0 };
  const forbidden = spellOneOf(focus.alternatives, style).trim();
  const words = spell(pattern, style).split(' ');
  return words.map((_, index) => words.toSpliced(index + 1, 0, forbidden).join(' '));
}

function spell(node: AST.Node, style: Style): string {
  const { focus, filler } = style;
  switch (node.type) {
    case 'Pattern':
    case 'Group':
    case 'CapturingGroup':
      return spellOneOf(node.alternatives, style);
    case 'Alternative':
      return node.elements.map((element) => spell(element, style)).join('');
    case 'Quantifier':
      return spellRepeated(node, style);
    case 'Character':
      return String.fromCodePoint(node.value);
    case 'CharacterClass':
    case 'CharacterSet':
      return CHARACTERS.find((char) => new RegExp(node.raw).test(char)) ?? '';
    case 'Assertion':
      if (!('alternatives' in node)) return node === focus ? filler : '';
      if (node === focus) return node.negate ? spellOneOf(node.alternatives, style) : filler;
      return node.negate && !holdsFocus(node, style) ? '' : spellOneOf(node.alternatives, style);
    default:
      return '';
  }
}

function spellOneOf(alternatives: AST.Alternative[], style: Style): string {
  const chosen = alternatives.find((one) => holdsFocus(one, style)) ?? alternatives[style.pick % alternatives.length];
  return chosen ? spell(chosen, style) : '';
}

function spellRepeated(node: AST.Quantifier, style: Style): string {
  const isWild = node.element.type === 'CharacterSet' || node.element.type === 'CharacterClass';
  if (isWild && node.max > 1 && new RegExp(`^${node.raw}$`).test(style.gap)) return style.gap;
  const times = Math.max(node.min, holdsFocus(node, style) ? 1 : 0);
  return spell(node.element, style).repeat(Math.min(times, MOST_REPEATS));
}

function holdsFocus(node: AST.Node, { focus }: Style): boolean {
  return focus !== undefined && contains(node, focus);
}
