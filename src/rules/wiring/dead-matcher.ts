import type { AST } from '@eslint-community/regexpp';
import { factsOf } from '../../protocol/events.ts';
import { parseMatcher } from '../../protocol/matching/matcher.ts';
import { toolFacts } from '../../protocol/tools.ts';
import { patternTree } from '../../support/patterns/tree.ts';
import { ALL_TOOL_NAMES, type Dead, dead, deadName, knownValues } from './dead-names.ts';

const MAX_LENGTH = 2000;

/** For each alternative of a matcher, why it matches nothing, or undefined if it can match. */
export function deadAlternatives(matcher: string, event: string): (Dead | undefined)[] {
  const parsed = parseMatcher(matcher);
  if (parsed.kind === 'all' || !factsOf(event).matcher) return [];
  if (parsed.kind === 'invalid') return [asRule(matcher) ?? invalidPattern(matcher, parsed.cause)];
  if (parsed.kind === 'names') {
    if (parsed.names.length === 0) return [dead('it names nothing', 'Leave the matcher out to match everything.')];
    return parsed.names.map((name) => deadName(name, event));
  }
  const known = knownValues(event);
  if (!known || matcher.length > MAX_LENGTH) return [];
  const alternatives = patternTree(matcher)?.alternatives ?? [];
  return alternatives.flatMap((alternative) => {
    const [, names] = /^\^(?:\((?:\?:)?)?([\w|-]+)\)?\$$/.exec(alternative.raw) ?? [];
    return names ? names.split('|').map((name) => deadName(name, event)) : [deadPattern(alternative, known, event)];
  });
}

function deadPattern(alternative: AST.Alternative, known: string[], event: string): Dead | undefined {
  const { raw } = alternative;
  const parsed = parseMatcher(`(?:${raw})`);
  if (parsed.kind !== 'regex' || known.some((name) => parsed.regex.test(name))) return undefined;
  const { hasTool, matcher } = factsOf(event);
  const field = hasTool ? "the tool's name" : `its ${matcher?.field}`;
  const rule = hasTool ? asRule(raw) : undefined;
  if (rule) return rule;
  if (needsOddCharacter(alternative)) {
    const fix = hasTool
      ? 'Match the name alone. Commands and paths belong in "if", as in "Edit(*.ts)".'
      : `Use one of ${known.join(', ')}.`;
    return dead(`a matcher of ${event} sees only ${field}, which "${raw}" cannot match`, fix);
  }
  const otherCase = known.find((name) => new RegExp(raw, 'i').test(name));
  if (otherCase)
    return {
      why: `case matters, so "${raw}" misses ${otherCase}`,
      fix: `Did you mean "${otherCase}"?`,
      certain: false,
    };
  if (hasTool && /^[A-Z][A-Za-z]+\([a-z]+:?\*?\)$/.test(raw))
    return {
      why: `no tool is called ${raw.split('(')[0]}, and a matcher sees only the tool's name`,
      fix: 'For a command, use "matcher": "Bash", and put a rule such as "if": "Bash(git commit *)" on the handler.',
      certain: false,
    };
  if (hasTool) return /^[A-Z][A-Za-z]+$/.test(raw) ? deadName(raw, event) : undefined;
  return { why: `"${raw}" matches no value that we know of`, fix: `Use one of ${known.join(', ')}.`, certain: false };
}

/** A permission rule, written where only a name belongs. */
function asRule(text: string): Dead | undefined {
  const [, tool = '', pattern = ''] = /^\^?(\w+)\\?\((.+?)\\?\)\$?$/s.exec(text) ?? [];
  if (!ALL_TOOL_NAMES.includes(tool) || (!toolFacts(tool).subject && /^[A-Z][\w|]*$/.test(pattern))) return undefined;
  const fix = toolFacts(tool).subject
    ? `Use "matcher": "${tool}", and put "if": ${JSON.stringify(`${tool}(${pattern})`)} on the handler.`
    : `Use "matcher": "${tool}", and let the hook look at its input.`;
  return dead("a matcher sees only the tool's name, not its arguments", fix);
}

function invalidPattern(matcher: string, cause: string): Dead {
  const isGlob = /^\*|[|(]\*/.test(matcher);
  const fix = isGlob
    ? 'A matcher is no glob: write .* for "anything", and put file patterns in "if", as in "Edit(*.ts)".'
    : 'Write plain names separated by |, or a regular expression as JavaScript reads it.';
  return dead(`it is not a valid regular expression (${cause})`, fix);
}

/** Whether every match holds a character that no name has, such as a space or a dot. */
function needsOddCharacter(node: AST.Alternative | AST.Element): boolean {
  switch (node.type) {
    case 'Alternative':
      return node.elements.some(needsOddCharacter);
    case 'Group':
    case 'CapturingGroup':
      return node.alternatives.every(needsOddCharacter);
    case 'Quantifier':
      return node.min > 0 && needsOddCharacter(node.element);
    case 'CharacterSet':
      return node.kind === 'space' && !node.negate;
    case 'Character':
      return !/[\w-]/.test(String.fromCodePoint(node.value));
    default:
      return false;
  }
}
