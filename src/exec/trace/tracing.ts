import { hash } from 'node:crypto';
import type { Node } from '@babel/types';
import type { SyntaxNode } from 'unbash';
import type { Tracing } from '../../sandbox/types.ts';
import { isTraced, programOf, spanOf, walk } from '../../source/languages/javascript.ts';
import type { SourceFile, SourceModel } from '../../source/model.ts';
import { distinct } from '../../support/lists.ts';
import { remembered } from '../../support/remember.ts';
import { quote } from '../../support/shell/quote.ts';
import { syntaxNodes } from '../../support/shell/walk.ts';
import { placesIn } from '../../support/text/place.ts';
import type { Edit } from '../../support/text/spans.ts';
import { applyEdits } from '../../support/text/spans.ts';

/** The methods whose calls the tracer in Node looks at. */
const WATCHED = /^(test|exec|match|matchAll|search|includes|indexOf|startsWith|endsWith|has|get|parse)$/;

/** What the tracers are told of one hook. `expansions` are the shell's, by the numbers that its records give them. */
export interface TracePlan extends Tracing {
  expansions: string[];
}

export const tracePlanOf = remembered(({ files }: SourceModel): TracePlan => {
  const shells = files.filter(({ language, outline }) => language === 'shell' && outline);
  const { code: shell, expansions } = valuePicker(shells.flatMap(({ source }) => syntaxNodes(source)));
  const scripts = files.filter(({ language, outline }) => /script$/.test(language) && outline);
  const sources = Object.fromEntries(scripts.map((file) => [file.path, instrumented(file, files.indexOf(file))]));
  return { id: hash('sha1', JSON.stringify([shell, sources])), shell, sources, expansions };
});

/** A bash function that records the value of each expansion that the coming command holds. */
function valuePicker(nodes: SyntaxNode[]): { code: string; expansions: string[] } {
  const expansions = distinct(nodes.filter(isHarmlessExpansion).map(({ text }) => text));
  // A name in lower case is the script's own if it also stands bare, as in an assignment, `read` or `for`.
  const bareWords = new Set(nodes.flatMap(bareNamesIn));
  const pick = (text: string): string => {
    const [, found] = /^\$\{?([A-Za-z]\w*)/.exec(text) ?? [];
    const name = found && (found === found.toUpperCase() || !bareWords.has(found)) ? found : undefined;
    // Only the hook's own command may assign a default, or fail for the lack of one.
    const value = text.replace(/^(\$\{\w+:?)=/, '$1-').replace(/^(\$\{\w+):?\?.*/s, '$1}');
    return `__trace_value "${expansions.indexOf(text)}${name ? `\${${name}+=}` : '='}" "${value}"`;
  };
  const when = (trigger: string, texts: string[]): string =>
    `case $BASH_COMMAND in *${quote(trigger)}*) ${texts.map(pick).join('; ')} ;; esac`;
  // The command that bash shows for a `case` lacks its patterns.
  const inPatterns = nodes.flatMap((node) => {
    if (node.type !== 'Case') return [];
    const used = node.items.flatMap(({ pattern }) => pattern.flatMap(syntaxNodes)).filter(isHarmlessExpansion);
    return used.length > 0
      ? when(
          `case ${node.word.text}`,
          used.map(({ text }) => text),
        )
      : [];
  });
  const inArithmetic = distinct(
    nodes.flatMap((node) => (node.type === 'ArithmeticWord' && /^[a-z_]\w*$/i.test(node.value) ? node.value : [])),
  );
  expansions.push(...inArithmetic.map((name) => `$${name}`).filter((text) => !expansions.includes(text)));
  const lines = [
    ...expansions.map((text) => when(text, [text])),
    ...inPatterns,
    ...(inArithmetic.length > 0
      ? [
          when(
            '((',
            inArithmetic.map((name) => `$${name}`),
          ),
        ]
      : []),
  ];
  return { code: `__trace_values() {\n${lines.join('\n')}\n:\n}`, expansions };
}

function bareNamesIn(node: SyntaxNode): string[] {
  const isBare = node.type === 'Assignment' || node.type === 'Word' || node.type === 'ArithmeticWord';
  return isBare ? (/^\w+/.exec(node.type === 'ArithmeticWord' ? node.value : node.text) ?? []) : [];
}

/** One that can be expanded a second time with no effect. */
function isHarmlessExpansion(node: SyntaxNode): node is SyntaxNode & { text: string } {
  if (node.type !== 'SimpleExpansion' && node.type !== 'ParameterExpansion') return false;
  return !/\$[(?$!_-]|`|\+\+|--\]|RANDOM|PIPESTATUS|BASH_SOURCE|FUNCNAME|LINENO|\n/.test(node.text);
}

/** The source with calls of the tracer in it. No line moves. */
function instrumented({ source }: SourceFile, fileNumber: number): string {
  const program = programOf(source);
  const placeAt = placesIn({ file: '', source });
  const [opening, closing]: [Edit[], Edit[]] = [[], []];
  const fileAndLine = (node: Node): string => `"${fileNumber}",${placeAt(spanOf(node).start).line}`;
  const idOf = (node: Node): number => fileNumber * 2 ** 20 + spanOf(node).end;
  const around = (node: Node, before: string, after: string): void => {
    const { start, end } = spanOf(node);
    opening.push({ start, end: start, text: before });
    closing.unshift({ start: end, end, text: after });
  };
  const pass = (node: Node, method: string, ...given: (string | number)[]): void =>
    around(node, ` __trace.${method}(${given.join()},`, ')');

  const visit = (node: Node, parent: Node): void => {
    if (isTraced(node, parent)) {
      const isListed = /^(Program|BlockStatement|SwitchCase)$/.test(parent.type);
      around(
        node,
        `${isListed ? '' : '{'}__trace.line(${fileAndLine(node)},${placeAt(spanOf(node).start).column - 1});`,
        isListed ? '' : '}',
      );
    }
    // Each is wrapped when it is visited itself, so that the wrappers nest as the nodes do.
    if (parent.type === 'BinaryExpression' && isComparison(parent)) {
      if (node === parent.left) pass(node, 'left', idOf(parent));
      else pass(node, 'right', idOf(parent), fileAndLine(node));
    } else if (parent.type === 'SwitchStatement' && node === parent.discriminant) pass(node, 'left', fileNumber);
    else if (parent.type === 'SwitchCase' && node === parent.test) pass(node, 'right', fileNumber, fileAndLine(node));
    else if (isLookUp(parent)) {
      if (node.start === parent.start) pass(node, 'left', idOf(parent));
      else pass(node, 'key', idOf(parent), fileAndLine(node));
    } else if (node === watchedArgument(parent)) pass(node, 'arm', fileAndLine(parent));
    if (node.type === 'CatchClause' && (!node.param || node.param.type === 'Identifier')) {
      const { start } = spanOf(node.body);
      const name = node.param?.name ?? '__caught';
      if (!node.param) opening.push({ start, end: start, text: `(${name})` });
      opening.push({ start: start + 1, end: start + 1, text: `__trace.caught(${fileAndLine(node)},${name});` });
    }
  };
  if (program) walk(program, visit);
  return applyEdits(source, [...closing, ...opening]);
}

function isComparison({ operator, left, right }: Node & { type: 'BinaryExpression' }): boolean {
  const isOfNoText = (node: Node): boolean =>
    /^(Null|Boolean)Literal$/.test(node.type) || (node.type === 'UnaryExpression' && node.operator === 'typeof');
  return /^([=!]==?|[<>]=?)$/.test(operator) && !isOfNoText(left) && !isOfNoText(right);
}

function isLookUp(node: Node): boolean {
  return (
    node.type === 'MemberExpression' &&
    node.computed &&
    node.object.type === 'Identifier' &&
    !/Literal$|^Sequence/.test(node.property.type)
  );
}

function watchedArgument(node: Node): Node | undefined {
  if (node.type !== 'CallExpression' && node.type !== 'OptionalCallExpression') return undefined;
  const last = node.arguments.at(-1);
  const name = 'property' in node.callee && node.callee.property.type === 'Identifier' ? node.callee.property.name : '';
  return WATCHED.test(name) && last?.type !== 'SpreadElement' ? last : undefined;
}
