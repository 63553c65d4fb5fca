import { escapeRegExp } from 'es-toolkit';
import { COMMON_INPUT, EVENT_NAMES, EVENTS } from '../../protocol/events.ts';
import { RETIRED_TOOLS, TOOL_NAMES, TOOLS } from '../../protocol/tools.ts';
import { distinct } from '../../support/lists.ts';
import { fromGlob } from '../../support/patterns/dialect.ts';
import { samplesOf } from '../../support/patterns/samples.ts';
import { type Group, groupsOf } from './groups.ts';
import type { Literal, Source } from './literals/types.ts';

/** Something that a hook may look for in its input. */
export interface Clue {
  /** A regular expression, in the dialect that it was found in. */
  pattern: string;
  samples: string[];
  /** 4 in the handler's `if`, 3 where the source tests for it, 2 where it is listed or named, 1 where it is only there. */
  weight: number;
}

/** Clues that stand together, and the offsets at which the source uses them. */
export interface ClueGroup {
  clues: Clue[];
  usedAt: number[];
  /** The text that the offsets are in. */
  source: Source;
}

const MAX_TEXT = 4000;
const HOLE = /\$\{([^{}]*)\}/g;
const TESTED_BEFORE =
  /(?:[=!]==?|\bin|\bcase|\bwhen|\b(?:includes?\??|(?:starts?|ends?)_?with\??|contains|indexOf|index|has(?:prefix|suffix)?|search|(?:fn|full|preg_)?match|findall|test|compile|RegExp|MustCompile)\s*\((?:\w+,)?)[\s([{]*$/i;
const COMPILED = /\b(?:search|(?:full|preg_)?match|findall|test|compile|RegExp|MustCompile)\(\s*$/;
const TESTED_AFTER = /^[\s)\]}]*(?:(?:not\s+)?in\b|[=!]==?|\.(?:includes?|some|every|has|any|all)\b|<=)/;
const SAID =
  /\b(?:print\w*|puts|warn|error|log|write|echo|die|abort|require|import|raise \w+|Error|get|getenv|environ|split|join|strip|encoding|reason|message|description|id|name|level)["']?\s*[(:=[]?\s*$/i;
const PROSE = /^\W*[A-Z][a-z']*:?(?: \S+){2}|^\W*[A-Z]+:? [a-z]+ \S|[a-z]{2}[.!:]\s*$|^(?:\S+\s+){16}/;
const PATTERN_SIGNS = /\\[bBsSdDwW.(|/$-]|^\^|\(\?|\[\[:|\.[*+]|\][*+?{]|\S\|\S.*\)|\w\$$|\w \+\w/;
const PROTOCOL_WORDS = new Set([
  ...[...EVENT_NAMES, ...TOOL_NAMES, ...Object.keys(RETIRED_TOOLS), ...COMMON_INPUT],
  ...Object.values(EVENTS).flatMap(({ input, output = {} }) => [...input, ...Object.keys(output)]),
  ...Object.values(TOOLS).flatMap(({ required = [] }) => required),
  ...`hookSpecificOutput hookEventName systemMessage stopReason continue behavior allow deny ask block approve stdout stderr
  utf8 utf-8 __main__ true false null string object number undefined data end /dev/null /dev/stdin patterns rules`.split(
    /\s+/,
  ),
]);

/** What a source may look for, in its order. Messages and the protocol's own words are left out. */
export function clueGroupsOf(source: Source): ClueGroup[] {
  const groups = groupsOf(source);
  const named = new Map(groups.toReversed().map((group) => [group.name, group]));
  const isData = source.language === 'data' || source.language === 'lines';
  return groups.flatMap((group) => {
    const isPattern = COMPILED.test(group.before);
    const clues = group.literals.flatMap((literal) =>
      clueOf({ isPattern, ...literal }, weightOf(group, isData), named),
    );
    return clues.length > 0 ? [{ clues, usedAt: usesOf(group, source.text), source }] : [];
  });
}

/** The clues of all groups, the weightiest first. */
export function rankedClues(groups: ClueGroup[]): Clue[] {
  const clues = groups.flatMap((group) => group.clues).sort((one, other) => other.weight - one.weight);
  return distinct(clues, ({ pattern }) => pattern);
}

function weightOf({ literals, name, before, after }: Group, isData: boolean): number {
  if (TESTED_BEFORE.test(before)) return 3;
  if (SAID.test(before) || /[\w\])]\[$/.test(before)) return 0;
  if (TESTED_AFTER.test(after)) return 3;
  return isData || literals.length > 1 || (name && name === name.toUpperCase()) ? 2 : 1;
}

function clueOf(literal: Literal, weight: number, named: Map<string | undefined, Group>): Clue[] {
  if (literal.text.length > MAX_TEXT) return [];
  const isPattern = literal.isPattern || PATTERN_SIGNS.test(literal.text.replace(HOLE, ''));
  const text = filled(literal.text, isPattern, named);
  const readings = isPattern && (text.includes('\\') || samplesOf(text).length > 0) ? [text] : readingsOf(text);
  const pattern = readings.join('|');
  const samples = distinct(readings.flatMap(samplesOf)).filter((sample) => isTelling(sample, weight));
  const isMessage =
    !literal.isPattern && weight < 3 && (PROSE.test(isPattern ? (samples[0] ?? '') : text) || weight === 0);
  if (samples.length === 0 || (isMessage && !(isPattern && /\\[bs]/.test(text)))) return [];
  return [{ pattern, samples, weight: isPattern ? 3 : weight }];
}

/** Plain text may also be meant as a glob, or as a list of alternatives. */
function readingsOf(text: string): string[] {
  if (/^[^|\s][^|]*(?:[^|\s]\|[^|\s][^|]*)+$/.test(text)) return text.split('|').map(escapeRegExp);
  if (!text.includes('*')) return [escapeRegExp(text)];
  return /\s\/?\*/.test(text)
    ? [escapeRegExp(text), fromGlob(text.replace(/:\*$/, ''))]
    : [fromGlob(text.replace(/:\*$/, ''))];
}

/** Puts in the values of the source's own constants. Where nothing is known of one, any text will do. */
function filled(text: string, isPattern: boolean, named: Map<string | undefined, Group>): string {
  return text.replace(HOLE, (_, expression: string) => {
    const group = (expression.match(/\w+/g) ?? []).map((name) => named.get(name)).find(Boolean);
    const values = group?.literals.map((literal) => literal.text).filter((value) => !value.includes('${')) ?? [];
    if (values.length === 0) return isPattern ? '.*' : '';
    return isPattern ? `(?:${values.join('|')})` : (values[0] ?? '');
  });
}

function isTelling(sample: string, weight: number): boolean {
  const word = sample.trim();
  if (PROTOCOL_WORDS.has(word) || /^(?:sample\W?|[\d.]+|node:.*|\.?tool_\w+\b.*|[A-Z]+(?:_[A-Z]+){2,})$/s.test(word))
    return false;
  return weight === 3 ? word !== '' : /\w{2}|^-\w/.test(word);
}

/** A named list counts where it is used, which is where it meets the other parts of a condition. */
function usesOf({ name, start }: Group, source: string): number[] {
  if (!name) return [start];
  const uses = [...source.matchAll(new RegExp(`\\b${name}\\b`, 'g'))].filter(({ index }) => index > start);
  return uses.length > 0 ? uses.slice(0, 3).map(({ index }) => index) : [start];
}
