import type { AST } from '@eslint-community/regexpp';
import { distinct } from '../lists.ts';
import { fromAnyDialect } from './dialect.ts';
import { patternTree } from './tree.ts';

const MAX_SAMPLES = 40;
const MAX_LENGTH = 2000;

/** Stand in a sample for "any text" and for "a space or none", until their neighbours are known. */
const GAP = '\uE000';
const SOFT_SPACE = '\uE001';

/** What fills a repeated class: the first that the class takes. */
const FILLERS = ['sample', '120', 'SAMPLE', 'a', 'A', ' '];
const KEY_CHARACTERS = 'N0TAREALKEY0n0tarealkey';
const PRINTABLE = `xf1X /${String.fromCharCode(...Array.from({ length: 94 }, (_, index) => 33 + index))}\n`;

type Single = AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

/** Short, natural strings that a pattern matches, with each of its alternatives in one. None if it does not parse. */
export function samplesOf(pattern: string): string[] {
  const tree = patternTree(fromAnyDialect(pattern));
  return tree ? distinct(ofAlternatives(tree).map(closeGaps)) : [];
}

function ofAlternatives({ alternatives }: { alternatives: AST.Alternative[] }): string[] {
  const lists = alternatives.map(({ elements }) => ofSequence(elements));
  // One of each comes first, so that the limit costs no alternative.
  return distinct([...lists.map(([first = '']) => first), ...lists.flat()]).slice(0, MAX_SAMPLES);
}

/** The first sample takes each element's first; each of the others varies one element. */
function ofSequence(elements: AST.Element[]): string[] {
  const choices = elements.map(ofElement);
  const firsts = choices.map(([first = '']) => first);
  const varied = choices.flatMap((choice, index) => choice.slice(1).map((other) => ({ index, other })));
  const others = varied.slice(0, MAX_SAMPLES).map(({ index, other }) => firsts.with(index, other));
  return [firsts, ...others].map((parts) => parts.join('').slice(0, MAX_LENGTH));
}

function ofElement(element: AST.Element): string[] {
  switch (element.type) {
    case 'Character':
      return [String.fromCodePoint(element.value)];
    case 'Group':
    case 'CapturingGroup':
      return ofGroup(element);
    case 'Quantifier':
      return ofRepeated(element);
    case 'Assertion':
      return ofAssertion(element);
    case 'Backreference':
      return [element.resolved].flat().flatMap(({ raw }) => (/\\[k\d]/.test(raw) ? '' : (samplesOf(raw)[0] ?? '')));
    default:
      return [characterOf(element)];
  }
}

/** A group such as `(^|[;&|]\s*)` only says where a word starts or ends, and one sample of it is enough. */
function ofGroup(group: AST.Group | AST.CapturingGroup): string[] {
  const isEdge = group.alternatives.some(({ raw }) => raw === '^' || raw === '$');
  return isEdge ? [/\^\|\\?\/|\/\|\^|\/\|\$|\$\|\\?\//.test(group.raw) ? '' : SOFT_SPACE] : ofAlternatives(group);
}

function ofAssertion(assertion: AST.Assertion): string[] {
  if (!('alternatives' in assertion) || assertion.negate) return [''];
  const { parent, kind } = assertion;
  const isLast = parent.type === 'Alternative' && parent.elements.at(-1) === assertion;
  const samples = ofAlternatives(assertion);
  // Any other lookahead describes text that the following elements supply.
  if (kind === 'lookbehind' || isLast) return samples;
  return samples[0]?.startsWith(GAP) ? samples.map((sample) => sample + GAP) : [''];
}

function ofRepeated({ element, min, max }: AST.Quantifier): string[] {
  const times = Math.min(min, MAX_LENGTH);
  if (element.type === 'CharacterClass' || element.type === 'CharacterSet') return [runOf(element, times, max)];
  const samples = ofElement(element);
  const repeated = samples.map((sample) => sample.repeat(Math.max(times, 1)).slice(0, MAX_LENGTH));
  if (min > 0) return repeated;
  return element.type === 'Character' ? [''] : ['', ...repeated];
}

function runOf(single: Single, min: number, max: number): string {
  const takes = (text: string): boolean => [...text].every((character) => accepts(single, character));
  if (min === 0) return takes(' a') && max > 1 ? GAP : takes(' ') ? SOFT_SPACE : '';
  if (min === 1 && takes(' a') && max > 6) return `${GAP}sample${GAP}`;
  const filler = FILLERS.find((text) => text.length >= min && text.length <= max && takes(text));
  const key = [...KEY_CHARACTERS].filter(takes).join('');
  return min <= 3 && filler ? filler : ''.padEnd(min, key || characterOf(single));
}

function characterOf(single: Single): string {
  const [first] = single.type === 'CharacterClass' && !single.negate ? single.elements : [];
  if (first?.type === 'Character' && !accepts(single, ' ')) return String.fromCodePoint(first.value);
  if (accepts(single, ' ') && !accepts(single, 'x')) return ' ';
  const printable = [...PRINTABLE].find((character) => accepts(single, character));
  return printable ?? (first?.type === 'CharacterClassRange' ? String.fromCodePoint(first.min.value) : '');
}

function accepts({ raw }: Single, character: string): boolean {
  return new RegExp(raw).test(character);
}

function closeGaps(sample: string): string {
  return sample.replace(/[\uE000\uE001]+/g, (marks, at: number) => {
    const [before = '', after = ''] = [sample[at - 1], sample[at + marks.length]];
    if (!marks.includes(GAP)) return /[\w|>&]/.test(before) && /[\w|>&-]/.test(after) ? ' ' : '';
    const [head, tail] = [sample.slice(0, at), sample.slice(at + marks.length)];
    if (head.endsWith('sample') || tail.startsWith('sample'))
      return /\w/.test(before) && /[\w-]/.test(after) ? ' ' : '';
    const needsName = (/^[/ ]?$/.test(before) && after === '.') || (before === '/' && /^\/?$/.test(after));
    if (needsName && !tail.startsWith('.env')) return 'sample';
    return /[^\s/(]/.test(before) && /[^\s./)]/.test(after) ? ' ' : '';
  });
}

/** Samples that take one alternative of a pattern, or that break one of its assertions. Not each of them matches. */
export function samplesThrough(focus: AST.Alternative | AST.Assertion): string[] {
  const breakers = focus.type === 'Alternative' ? [focus.raw] : breakersOf(focus);
  return distinct(breakers.flatMap((text) => samplesOf(narrowedTo(focus, text))));
}

function breakersOf(assertion: AST.Assertion): string[] {
  if (!('alternatives' in assertion) || !assertion.negate) return ['x', 'x ', ' x', '/x'];
  const forbidden = `(?:${assertion.alternatives.map(({ raw }) => raw).join('|')})`;
  return [forbidden, ` ${forbidden} `];
}

/** The whole pattern with `text` in a node's place, and with no way round that place. */
function narrowedTo(node: AST.Node, text: string): string {
  const { parent } = node;
  if (!parent) return text;
  if (parent.type === 'Alternative')
    return narrowedTo(parent, parent.elements.map((one) => (one === node ? text : one.raw)).join(''));
  return narrowedTo(parent, `(?:${text})`);
}
