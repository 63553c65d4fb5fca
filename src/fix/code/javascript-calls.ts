import type { CallExpression, Node, TemplateLiteral } from '@babel/types';
import { parse } from 'unbash';
import { spanOf } from '../../source/languages/javascript.ts';
import { UNKNOWN } from '../../source/mapped-text.ts';
import { isLiteral } from '../../support/shell/quote.ts';
import { staticValue, wordsOf } from '../../support/shell/words.ts';
import { type Edit, textOf } from '../../support/text/spans.ts';
import { insertion, replacement } from '../layout.ts';
import type { ShellCall } from './types.ts';

/** On Windows these are batch files, which only a shell can start. */
const NEEDS_SHELL = /^(npm|npx|pnpm|yarn)$/;

/** Each ``execSync(`program "${value}"`)``, with the edits that hand its words to `execFileSync`. */
export function shellCallsIn(nodes: Node[], source: string, quoted: (text: string) => string): ShellCall[] {
  const text = (node: Node): string => textOf(source, spanOf(node));
  const calls = nodes.filter(
    (node): node is CallExpression => node.type === 'CallExpression' && /(^|\.)execSync$/.test(text(node.callee)),
  );
  const bindings = nodes.filter(
    (node) => /^(ImportSpecifier|ObjectProperty)$/.test(node.type) && /^exec(File)?Sync$/.test(text(node)),
  );

  /** The name is bound where the old one last was, or else further down. */
  const binding = (call: Node): Edit[] => {
    const old = bindings.filter((node) => text(node) === 'execSync');
    const own = old.findLast((node) => spanOf(node).start < spanOf(call).start) ?? old[0];
    if (!own || old.length < bindings.length) return [];
    return calls.length === 1
      ? [replacement(spanOf(own), 'execFileSync')]
      : [insertion(spanOf(own).start, 'execFileSync, ')];
  };

  return calls.flatMap((call) => {
    const {
      callee,
      arguments: [command],
    } = call;
    const [program, ...args] = command?.type === 'TemplateLiteral' ? wordsIn(command, text, quoted) : [];
    if (!command || !program) return [];
    const edits = [
      replacement(spanOf(callee), text(callee).replace(/execSync$/, 'execFileSync')),
      replacement(spanOf(command), `${program}, [${args.join(', ')}]`),
      ...(callee.type === 'Identifier' ? binding(call) : []),
    ];
    return { ...spanOf(call), edits };
  });
}

/** As source. None unless it is one plain command, in which each value is a whole word in quotes. */
function wordsIn(
  { quasis, expressions }: TemplateLiteral,
  text: (node: Node) => string,
  quoted: (text: string) => string,
): string[] {
  const line = quasis
    .map(({ value }) => value.cooked)
    .join(UNKNOWN)
    .trim();
  const [command] = parse(line).commands.map((statement) => statement.command);
  const words = command?.type === 'Command' ? wordsOf(command) : [];
  if (words.map((word) => word.text).join(' ') !== line || NEEDS_SHELL.test(words[0]?.text ?? '')) return [];
  const values = expressions.map(text);
  const sources = words.map((word) => {
    const value = staticValue(word) ?? '';
    // Without quotes, a value may be meant as several words.
    if (value === UNKNOWN && word.text !== UNKNOWN) return values.shift();
    return isLiteral(value) ? quoted(value) : undefined;
  });
  return values.length < expressions.length && sources.every((one) => one !== undefined) ? sources : [];
}
