import type { CallExpression, Node, ObjectExpression, VariableDeclaration } from '@babel/types';
import { programOf, spanOf, walk } from '../../source/languages/javascript.ts';
import type { SourceFile } from '../../source/model.ts';
import { type Edit, textOf } from '../../support/text/spans.ts';
import { insertion, linesAfter, linesBefore, replacement, separatorAt, spreadOver } from '../layout.ts';
import { firstAtWork, isOwnCode } from './start.ts';
import type { Code, Member, ObjectLiteral, Print } from './types.ts';

/** Each way to print, with its stream and its counterpart on the other. */
const PRINTERS: Record<string, [Print['stream'], string]> = {
  'console.log': ['stdout', 'console.error'],
  'console.info': ['stdout', 'console.error'],
  'console.error': ['stderr', 'console.log'],
  'console.warn': ['stderr', 'console.log'],
  'process.stdout.write': ['stdout', 'process.stderr.write'],
  'process.stderr.write': ['stderr', 'process.stdout.write'],
};
const STREAMS = ['/dev/stdin', '/dev/stdout', '/dev/stderr'];
const READS_STDIN = /\bstdin\b|readFileSync\(\s*0\b/i;

/** TypeScript too. */
export function javascriptCode(file: SourceFile): Code {
  const { source } = file;
  const program = programOf(source);
  const nodes: Node[] = [];
  if (program) walk(program, (node) => void (isOwnCode(file, spanOf(node)) && nodes.push(node)));
  const text = (node: Node): string => textOf(source, spanOf(node));
  const mark = source.split("'").length > source.split('"').length ? "'" : '"';
  const quoted = (value: string): string => mark + value + mark;
  const end = /;\s*$/m.test(source) ? ';' : '';
  const bodies = nodes.flatMap((node) => {
    if (node.type === 'Program' || node.type === 'BlockStatement') return { node, statements: node.body };
    return node.type === 'SwitchCase' ? { node, statements: node.consequent } : [];
  });

  return {
    blocks: bodies.map(({ node }) => spanOf(node)),
    prints: nodes.flatMap((node) => printOf(node) ?? []),
    objects: nodes.filter((node) => node.type === 'ObjectExpression').map(objectOf),
    asContext,
    asJson: ({ value }) =>
      value && source[value.start] === '{' ? [replacement(value, `JSON.stringify(${textOf(source, value)})`)] : [],
    streamsByNumber: () => nodes.filter((node) => node.type === 'CallExpression').flatMap(streamByNumber),
    loopGuard,
  };

  function printOf(statement: Node | undefined, follows?: boolean): Print | undefined {
    const call = statement?.type === 'ExpressionStatement' ? statement.expression : undefined;
    if (!statement || call?.type !== 'CallExpression' || !Object.hasOwn(PRINTERS, text(call.callee))) return undefined;
    const [stream, other] = PRINTERS[text(call.callee)] as [Print['stream'], string];
    const siblings: Node[] =
      bodies.find(({ statements }) => statements.some((one) => one === statement))?.statements ?? [];
    const [value] = call.arguments.length === 1 ? call.arguments : [];
    return {
      ...spanOf(statement),
      stream,
      switched: [replacement(spanOf(call.callee), other)],
      value: value && spanOf(value),
      follows: follows ?? printOf(siblings[siblings.indexOf(statement) - 1], false) !== undefined,
    };
  }

  function objectOf(node: ObjectExpression): ObjectLiteral {
    const members = node.properties.flatMap((property): Member | [] => {
      if (property.type !== 'ObjectProperty' || property.computed) return [];
      const { key, value } = property;
      const name = key.type === 'StringLiteral' ? key.value : text(key);
      const fixed = value.type === 'StringLiteral' ? value.value : undefined;
      return { ...spanOf(property), name, key: spanOf(key), value: spanOf(value), text: fixed };
    });
    return { ...spanOf(node), members, key: (name) => name, text: quoted };
  }

  function asContext(prints: Print[], event: string): Edit[] {
    const values = prints.flatMap(({ value }) => (value ? textOf(source, value) : []));
    if (values.length < prints.length) return [];
    const context = values.length > 1 ? `[${values.join(', ')}].join(${quoted('\\n')})` : values[0];
    const members = [`hookEventName: ${quoted(event)}`, `additionalContext: ${context}`];
    const whole = { start: prints[0]?.start ?? 0, end: prints.at(-1)?.end ?? 0 };
    return [spreadOver(source, whole, 'console.log(JSON.stringify({ hookSpecificOutput: {', members, `} }))${end}`)];
  }

  function streamByNumber({ callee, arguments: [name] }: CallExpression): Edit[] {
    const number = name?.type === 'StringLiteral' ? STREAMS.indexOf(name.value) : -1;
    const takesNumber = /\b(read|write|append)FileSync$/.test(text(callee));
    return name && number >= 0 && takesNumber ? [replacement(spanOf(name), String(number))] : [];
  }

  function loopGuard(): Edit[] {
    const guard = (flag: string): string => `if (${flag}) process.exit(0)${end}`;
    if (!READS_STDIN.test(source)) return guardAtStart(guard);
    const declarations = nodes.filter((node) => node.type === 'VariableDeclaration').filter(isParsing);
    const reading = declarations.find((node) => READS_STDIN.test(text(node))) ?? declarations[0];
    const target = reading?.declarations[0]?.id;
    if (reading && target?.type === 'Identifier')
      return [linesAfter(source, spanOf(reading), [guard(`${target.name}.stop_hook_active`)])];
    const [first] = target?.type === 'ObjectPattern' ? target.properties : [];
    if (!reading || !first) return [];
    const taken = insertion(spanOf(first).start, `stop_hook_active${separatorAt(source, spanOf(first))}`);
    return [taken, linesAfter(source, spanOf(reading), [guard('stop_hook_active')])];
  }

  function guardAtStart(guard: (flag: string) => string): Edit[] {
    const first = firstAtWork(file, program?.body.map(spanOf) ?? []);
    const isModule = program?.sourceType === 'module' || /\.m[jt]s$/.test(file.path);
    const fs = isModule ? `(await import(${quoted('node:fs')}))` : `require(${quoted('node:fs')})`;
    const payload = `JSON.parse(${fs}.readFileSync(0, ${quoted('utf8')}))`;
    return first ? [linesBefore(source, first, [guard(`${payload}.stop_hook_active`)])] : [];
  }

  function isParsing({ declarations: [first] }: VariableDeclaration): boolean {
    const isFunction = first?.init?.type.includes('Function');
    return Boolean(first?.init && !isFunction && /JSON\.parse\(|\.json\(\)/.test(text(first.init)));
  }
}
