import type { CallExpression, Node, ObjectExpression, VariableDeclaration } from '@babel/types';
import type { Phantom } from '../../inputs/phantoms.ts';
import { programOf, spanOf, walk } from '../../source/languages/javascript.ts';
import type { SourceFile } from '../../source/model.ts';
import { distinct } from '../../support/lists.ts';
import { type Edit, textOf } from '../../support/text/spans.ts';
import { insertion, linesAfter, linesBefore, replacement, separatorAt, spreadOver } from '../layout.ts';
import { shellCallsIn } from './javascript-calls.ts';
import { firstAtWork, holdsJson, isOwnCode } from './start.ts';
import type { Code, Member, ObjectLiteral, Print, Redirect } from './types.ts';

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
    shellCalls: shellCallsIn(nodes, source, quoted),
    asContext,
    asJson: ({ value }) =>
      value && source[value.start] === '{' ? [replacement(value, `JSON.stringify(${textOf(source, value)})`)] : [],
    streamsByNumber: () => nodes.filter((node) => node.type === 'CallExpression').flatMap(streamByNumber),
    loopGuard: () =>
      withPayload(['stop_hook_active'], (read) => [`if (${read('stop_hook_active')}) process.exit(0)${end}`]),
    setFromPayload,
    redirects: (from, to) => nodes.flatMap((node) => redirectsIn(node, from.at(-1), to.slice(from.length - 1))),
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

  /** `x.key`, `x['key']` and `const { key } = x`. */
  function redirectsIn(node: Node, wrong: string | undefined, keys: string[]): Redirect[] {
    const isKey = (key: Node, computed: boolean): boolean =>
      key.type === 'StringLiteral' ? key.value === wrong : !computed && text(key) === wrong;
    if (node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression') {
      const path = node.computed ? keys.map(quoted).join(']?.[') : keys.join('?.');
      const edit = replacement(spanOf(node.property), path);
      return isKey(node.property, node.computed) ? [{ holder: text(node.object), edit }] : [];
    }
    if (node.type !== 'VariableDeclarator' || node.id.type !== 'ObjectPattern' || !node.init) return [];
    const holder = text(node.init);
    return node.id.properties.flatMap((property) => {
      if (property.type !== 'ObjectProperty' || !isKey(property.key, property.computed)) return [];
      const inner = `${keys.at(-1) === text(property.value) ? '' : `${keys.at(-1)}: `}${text(property.value)}`;
      return { holder, edit: replacement(spanOf(property), keys.length > 1 ? `${keys[0]}: { ${inner} } = {}` : inner) };
    });
  }

  function setFromPayload(variables: Phantom[]): Edit[] {
    const paths = variables.map(({ real }) => real);
    return withPayload(paths, (read) =>
      variables.map((one) => {
        const value = holdsJson(one) ? `JSON.stringify(${read(one.real)})` : `${read(one.real)} ?? ${quoted('')}`;
        return `process.env.${one.name} = ${value}${end}`;
      }),
    );
  }

  /** Adds statements that read these dotted paths of the payload, as early as it is there. */
  function withPayload(paths: string[], make: (read: (path: string) => string) => string[]): Edit[] {
    const chained = (path: string): string => path.replaceAll('.', '?.');
    const linesOn = (payload: string): string[] => make((path) => (path ? `${payload}.${chained(path)}` : payload));
    if (!READS_STDIN.test(source)) {
      const first = firstAtWork(file, program?.body.map(spanOf) ?? []);
      const isModule = program?.sourceType === 'module' || /\.m[jt]s$/.test(file.path);
      const fs = isModule ? `(await import(${quoted('node:fs')}))` : `require(${quoted('node:fs')})`;
      const parsed = `JSON.parse(${fs}.readFileSync(0, ${quoted('utf8')}))`;
      const lines = paths.length > 1 ? [`const hookInput = ${parsed}${end}`, ...linesOn('hookInput')] : linesOn(parsed);
      return first ? [linesBefore(source, first, lines)] : [];
    }
    const declarations = nodes.filter((node) => node.type === 'VariableDeclaration').filter(isParsing);
    const reading = declarations.find((node) => READS_STDIN.test(text(node))) ?? declarations[0];
    const target = reading?.declarations[0]?.id;
    if (reading && target?.type === 'Identifier') return [linesAfter(source, spanOf(reading), linesOn(target.name))];
    const members = target?.type === 'ObjectPattern' ? target.properties : [];
    const [first] = members.map(spanOf);
    if (!reading || !first || paths.includes('')) return [];
    const keys = distinct(paths.map((path) => path.replace(/\..*/, ''))).filter(
      (key) => !members.map(text).includes(key),
    );
    const taken = keys.map((key) => insertion(first.start, key + separatorAt(source, first)));
    return [...taken, linesAfter(source, spanOf(reading), make(chained))];
  }

  function isParsing({ declarations: [first] }: VariableDeclaration): boolean {
    const isFunction = first?.init?.type.includes('Function');
    return Boolean(first?.init && !isFunction && /JSON\.parse\(|\.json\(\)/.test(text(first.init)));
  }
}
