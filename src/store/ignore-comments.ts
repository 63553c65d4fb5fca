import type { Hook, Language, WiringFile } from '../discover/types.ts';
import { late } from '../support/system/late.ts';
import { placesIn } from '../support/text/place.ts';
import { commentsOf } from './comments.ts';

const IGNORE = /(?:#|\/\/|\/\*|--)[ \t]*hook-selftests:[ \t]*ignore((?:[ \t,]+[a-z]+\/[a-z-]+)+)/g;
const FRONTMATTER = /^\uFEFF?---[ \t]*\r?\n(?:[\s\S]*?\n)??(?=---)/;

interface IgnoreComment {
  offset: number;
  rules: string[];
}

/** The rules that comments silence for a hook: in its script, in its command, or at its place in frontmatter. */
export function rulesIgnoredFor({ script, wiring }: Hook): string[] {
  const command = wiring?.handler.args ? undefined : wiring?.handler.command;
  const own = [
    ...(script ? ignoreComments(script.source, script.language) : []),
    ...ignoreComments(command ?? '', 'shell'),
  ];
  return [...own.flatMap(({ rules }) => rules), ...(wiring ? rulesIgnoredAt(wiring.in, wiring.place.line) : [])];
}

/** Those silenced for a line of a wiring file. JSON has no comments. */
export function rulesIgnoredAt(file: WiringFile, line: number): string[] {
  const frontmatter = FRONTMATTER.exec(file.source)?.[0] ?? '';
  return ignoreComments(frontmatter, 'yaml')
    .filter(({ offset }) => {
      const [first, last] = linesGovernedBy(offset, frontmatter);
      return first <= line && line <= last;
    })
    .flatMap(({ rules }) => rules);
}

function ignoreComments(source: string, language: Language | 'yaml'): IgnoreComment[] {
  const matches = [...source.matchAll(IGNORE)];
  // Few scripts have one, and parsers are slow to load.
  if (matches.length === 0) return [];
  const isInComment = commentsOf(source, language);
  return matches
    .filter(({ index }) => isInComment(index))
    .map(({ index, 1: rules = '' }) => ({ offset: index, rules: rules.split(/[ \t,]+/) }));
}

/** The handler, group or event that a comment stands in or above. One that is not indented is about the whole file. */
function linesGovernedBy(offset: number, frontmatter: string): [first: number, last: number] {
  const { parseDocument, visit, isNode, isPair, isSeq } = late('yaml');
  const placeOf = placesIn({ file: '', source: frontmatter });
  const lines = frontmatter.split('\n');
  const own = placeOf(offset).line;
  const subject = subjectOf(own, lines);
  let governed: [number, number] = [1, Infinity];
  if (/^\S/.test(lines[own - 1] ?? '')) return governed;

  // A parent is visited before its children, so the innermost wins.
  visit(parseDocument(frontmatter, { uniqueKeys: false }), (_, node, parents) => {
    const isEvent = isPair(node) && parents.filter(isPair).length === 1;
    if (!isEvent && !isSeq(parents.at(-1))) return;
    const [from, to] = isPair(node) ? [node.key, node.value] : [node, node];
    if (!isNode(from) || !isNode(to) || !from.range || !to.range) return;
    const first = placeOf(from.range[0]).line;
    const last = placeOf(to.range[1] - 1).line;
    if (first <= subject && subject <= last) governed = [first, last];
  });
  return governed;
}

/** The line that a comment is about: its own or the next, or the one before where it closes a block. */
function subjectOf(line: number, lines: string[]): number {
  const indents = lines.map((text) => (/^\s*(#|$)/.test(text) ? -1 : text.search(/\S/)));
  const next = indents.findIndex((indent, index) => index >= line - 1 && indent >= 0);
  const closesBlock = (indents[next] ?? -1) < (lines[line - 1] ?? '').search(/\S/);
  return (closesBlock ? indents.findLastIndex((indent, index) => index < line && indent >= 0) : next) + 1;
}
