import type { Wiring } from '../../discover/types.ts';
import { parseCondition } from '../../protocol/matching/condition.ts';
import { isObject } from '../../protocol/shapes.ts';
import { toolFacts } from '../../protocol/tools.ts';
import { matcherPath } from '../../rules/wiring/active.ts';
import { ALL_TOOL_NAMES, knownValues } from '../../rules/wiring/dead-names.ts';
import { respelled } from '../../rules/wiring/event-names.ts';
import { valueAt } from '../../support/json/values.ts';
import { distinct } from '../../support/lists.ts';
import type { Mend, Problem } from '../types.ts';
import { WiringEditor } from '../wiring/editor.ts';

/** `Tool` or `Tool(pattern)`, up to the next such rule. */
const RULE = /([\w-]+) *(?:\((.*?)\))?(?:\s*(?:\|+|,|\bor\b)\s*(?=[A-Za-z]\w+ *(?:\(|$|[|,]))|\s+(?=[A-Z]\w+\()|$)/gy;

export function* liveMatcher({ hook }: Problem): Iterable<Mend> {
  const { wiring } = hook ?? {};
  if (!wiring?.matcher) return;
  const { matcher, event } = wiring;
  const known = knownValues(event) ?? [];
  const spaced = matcher.split(/ +/).every((word) => known.includes(respelled(word, known) ?? word));
  const names = spaced ? matcher.replace(/ +/g, '|') : matcher;
  const spelled = names
    .replace(/[\w-]+/g, (name) => respelled(name, known) ?? name)
    .replace(/(?<=^|\|)mcp__[a-zA-Z\d-]+(_[a-zA-Z\d-]+)*(?=\||$)/g, '$&__.*');
  const editor = new WiringEditor(wiring.in);
  if (/\w\\?\(/.test(matcher)) yield* rulesAsConditions(wiring, editor);
  else if (spelled !== matcher)
    yield {
      description: `Match ${spelled}`,
      change: editor.change(editor.set(matcherPath(wiring), spelled)),
      effect: 'revives',
    };
}

/** Each handler of the group gets the matcher's rule as its `if`, and is repeated where there are several. */
function* rulesAsConditions(wiring: Wiring, editor: WiringEditor): Iterable<Mend> {
  const rules = rulesIn(wiring.matcher?.replace(/\\([()])/g, '$1') ?? '');
  const list = wiring.path.slice(0, -1);
  const handlers = valueAt(wiring.in.data, list) as object[];
  // A regular expression would be taken for plain text in an `if`.
  const isPattern = rules.some((rule) => /\.[*+]|[\\^$|]/.test(rule));
  if (rules.length === 0 || isPattern || handlers.some((handler) => !isObject(handler) || 'if' in handler)) return;
  const tools = distinct(rules.map((rule) => parseCondition(rule).tool)).join('|');
  const conditions = handlers.map((handler, index) => {
    const lastKey = [...list, index, 'command' in handler ? 'command' : 'type'];
    return editor.repeat(
      [...list, index],
      rules.map((rule) => editor.addBefore(lastKey, 'if', rule)),
    );
  });
  const change = editor.change(editor.set(matcherPath(wiring), tools), ...conditions);
  yield { description: `Match ${tools}, and move the pattern into "if"`, change, effect: 'revives' };
}

export function* liveCondition({ hook }: Problem): Iterable<Mend> {
  const { wiring } = hook ?? {};
  const rules = rulesIn(wiring?.handler.if ?? '').flatMap(oneForEachAlternative);
  if (!wiring || rules.length === 0 || rules[0] === wiring.handler.if) return;
  const editor = new WiringEditor(wiring.in);
  const variants = rules.map((rule) => editor.set([...wiring.path, 'if'], rule));
  const description = rules.length > 1 ? 'Repeat the handler, with one rule in each "if"' : `Write "if" as ${rules[0]}`;
  yield { description, change: editor.change(editor.repeat(wiring.path, variants)), effect: 'revives' };
}

/** The permission rules in a text, spelled as the client spells them. None unless it holds nothing else. */
function rulesIn(text: string): string[] {
  const matches = [...text.trim().matchAll(RULE)];
  if (matches.map(([whole]) => whole).join('') !== text.trim()) return [];
  return matches.map(
    ([, name = '', pattern]) => (respelled(name, ALL_TOOL_NAMES) ?? name) + (pattern ? `(${pattern})` : ''),
  );
}

/** `Edit(*.{ts,js})` and `Edit(*.ts|*.js)`. */
function oneForEachAlternative(rule: string): string[] {
  const { tool, pattern } = parseCondition(rule);
  if (!pattern || toolFacts(tool).subject?.kind !== 'path') return [rule];
  return pattern.split('|').flatMap((part) => {
    const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}([^{]*)$/.exec(part) ?? [];
    const globs = choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? [part];
    return globs.map((glob) => `${tool}(${glob})`);
  });
}
