import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import type { Phantom } from '../../inputs/phantoms.ts';
import { childrenOf, spanOf } from '../../source/languages/python.ts';
import type { SourceFile } from '../../source/model.ts';
import { distinct } from '../../support/lists.ts';
import { type Edit, type Span, textOf } from '../../support/text/spans.ts';
import { indentStep, insertion, linesAfter, linesBefore, removal, replacement, spreadOver } from '../layout.ts';
import { firstAtWork, holdsJson, isOwnCode } from './start.ts';
import type { Code, Member, ObjectLiteral, Print, Redirect } from './types.ts';

export function pythonCode(file: SourceFile): Code {
  const { source } = file;
  const tree = parser.parse(source.replace(/^\uFEFF/, '\n'));
  const nodes: SyntaxNode[] = [];
  tree.iterate({ enter: ({ node }) => void (isOwnCode(file, spanOf(node)) && nodes.push(node)) });
  const named = (name: string): SyntaxNode[] => nodes.filter((node) => node.name === name);
  const text = (node?: SyntaxNode | null): string => (node ? textOf(source, spanOf(node)) : '');
  const step = indentStep(source, '    ');

  return {
    blocks: [tree.topNode, ...named('Body')].map(spanOf),
    prints: named('ExpressionStatement').flatMap((statement) => printOf(statement) ?? []),
    objects: named('DictionaryExpression').map(objectOf),
    asContext,
    asJson: ({ value }) =>
      value && source[value.start] === '{'
        ? [...imports('json'), replacement(value, `json.dumps(${textOf(source, value)})`)]
        : [],
    streamsByNumber: () => named('CallExpression').flatMap(stdinByNumber),
    loopGuard: () =>
      withPayload(['sys'], 1, (payload) => [`if ${payload}.get("stop_hook_active"):`, `${step}sys.exit(0)`]),
    setFromPayload: (variables) =>
      withPayload(['os', 'json'], variables.length, (payload) =>
        variables.map((one) => `os.environ["${one.name}"] = ${valueFor(one, payload)}`),
      ),
    redirects: (from, to) => named('String').flatMap((key) => redirectOf(key, from, to)),
  };

  function printOf(statement: SyntaxNode | null, follows?: boolean): Print | undefined {
    const call = statement?.firstChild;
    if (!statement || call?.name !== 'CallExpression' || !call.firstChild) return undefined;
    const callee = text(call.firstChild);
    const args = membersOf(call.lastChild);
    const isKeyword = (arg: Span): boolean => /^\w+\s*=(?!=)/.test(textOf(source, arg));
    const values = args.filter((arg) => !isKeyword(arg));
    const print = {
      ...spanOf(statement),
      value: values.length === 1 ? values[0] : undefined,
      follows: follows ?? printOf(statement.prevSibling, false) !== undefined,
    };
    const [, stream] = /^sys\.(stdout|stderr)\.write$/.exec(callee) ?? [];
    if (stream === 'stdout' || stream === 'stderr') {
      const other = stream === 'stdout' ? 'stderr' : 'stdout';
      return { ...print, stream, switched: [replacement(spanOf(call.firstChild), `sys.${other}.write`)] };
    }
    if (callee !== 'print') return undefined;
    const target = args.find((arg) => /^file\s*=/.test(textOf(source, arg)));
    if (target)
      return textOf(source, target).endsWith('sys.stderr')
        ? { ...print, stream: 'stderr', switched: [removal(args, target)] }
        : undefined;
    const last = args.at(-1);
    const toStderr = last ? insertion(last.end, ', file=sys.stderr') : insertion(call.to - 1, 'file=sys.stderr');
    return { ...print, stream: 'stdout', switched: [...imports('sys'), toStderr] };
  }

  function objectOf(node: SyntaxNode): ObjectLiteral {
    const members = partsOf(node).flatMap(([key, colon, first, ...rest]): Member | [] => {
      if (key?.name !== 'String' || colon?.name !== ':' || !first) return [];
      const value = { start: first.from, end: (rest.at(-1) ?? first).to };
      const fixed = first.name === 'String' ? text(first).slice(1, -1) : undefined;
      return { name: text(key).slice(1, -1), key: spanOf(key), value, text: fixed, start: key.from, end: value.end };
    });
    const mark = source[members[0]?.start ?? -1] ?? '"';
    const quoted = (value: string): string => mark + value + mark;
    return { ...spanOf(node), members, key: quoted, text: quoted };
  }

  function asContext(prints: Print[], event: string): Edit[] {
    const values = prints.flatMap(({ value }) => (value ? textOf(source, value) : []));
    if (values.length < prints.length) return [];
    const texts = values.map((value) => (/^[rf]?(["']).*\1$/s.test(value) ? value : `str(${value})`));
    const context = texts.length > 1 ? `"\\n".join([${texts.join(', ')}])` : texts[0];
    const members = [`"hookEventName": "${event}"`, `"additionalContext": ${context}`];
    const whole = { start: prints[0]?.start ?? 0, end: prints.at(-1)?.end ?? 0 };
    return [
      ...imports('json'),
      spreadOver(source, whole, 'print(json.dumps({"hookSpecificOutput": {', members, '}}))'),
    ];
  }

  function stdinByNumber(call: SyntaxNode): Edit[] {
    const [name] = membersOf(call.lastChild);
    const opensStdin = text(call.firstChild) === 'open' && name && textOf(source, name).slice(1, -1) === '/dev/stdin';
    return opensStdin ? [replacement(name, '0')] : [];
  }

  /** `x["key"]` and `x.get("key")`. */
  function redirectOf(key: SyntaxNode, from: string[], to: string[]): Redirect[] {
    if (text(key).slice(1, -1) !== from.at(-1)) return [];
    const { parent } = key;
    const before = parent?.prevSibling;
    const isFirst = parent?.name === 'ArgList' && key.prevSibling?.name === '(';
    const isGet = isFirst && text(before?.getChild('PropertyName')) === 'get';
    if (!isGet && parent?.name !== 'Subscript') return [];
    const keys = to.slice(from.length - 1).map((name) => source[key.from] + name + source[key.from]);
    const edit = replacement(spanOf(key), keys.join(isGet ? ', {}).get(' : ']['));
    return [{ holder: text(isGet ? before?.firstChild : before), edit }];
  }

  /** Adds statements that read the payload `reads` times, as early as it is there. `make` gets its source. */
  function withPayload(modules: string[], reads: number, make: (payload: string) => string[]): Edit[] {
    const reading = named('AssignStatement').find(
      (node) => /^\w+(: *[\w[\], .]+)? *= *json\.loads?\(/.test(text(node)) && readsStdin(node),
    );
    if (reading) return [...imports(...modules), linesAfter(source, spanOf(reading), make(text(reading.firstChild)))];
    if (named('PropertyName').some((node) => text(node) === 'stdin')) return [];
    const main = named('FunctionDefinition').find((node) => text(node.getChild('VariableName')) === 'main');
    const statements = childrenOf(main?.getChild('Body') ?? tree.topNode).filter(isAtWork);
    const first = firstAtWork(file, statements.map(spanOf));
    const lines =
      reads > 1 ? ['hook_input = json.load(sys.stdin)', ...make('hook_input')] : make('json.load(sys.stdin)');
    return first ? [...imports('json', 'sys', ...modules), linesBefore(source, first, lines)] : [];
  }

  /** Itself, or through a variable that holds the text. */
  function readsStdin(assignment: SyntaxNode): boolean {
    const holders = named('AssignStatement').filter((node) => text(node).includes('sys.stdin'));
    return holders.some(
      (node) =>
        node === assignment || new RegExp(`\\(${text(node.getChild('VariableName'))}\\b`).test(text(assignment)),
    );
  }

  function imports(...modules: string[]): Edit[] {
    const statements = childrenOf(tree.topNode).filter(({ name }) => name === 'ImportStatement');
    const present = statements
      .filter((node) => text(node).startsWith('import '))
      .flatMap((node) =>
        text(node)
          .slice(7)
          .split(/\s*,\s*/),
      );
    const lines = distinct(modules)
      .filter((name) => !present.includes(name))
      .sort()
      .map((name) => `import ${name}`);
    const start = statements.find((node) => !text(node).includes('__future__'))?.from ?? source.length;
    const first = Math.min(start, file.outline?.firstStatement ?? 0);
    return lines.length > 0 ? [linesBefore(source, { start: first, end: first }, lines)] : [];
  }
}

function valueFor(variable: Phantom, payload: string): string {
  const keys = variable.real.split('.').filter(Boolean);
  const steps = keys.map((key, index) => `.get("${key}", ${index < keys.length - 1 ? '{}' : '""'})`).join('');
  return holdsJson(variable) ? `json.dumps(${payload}${steps})` : payload + steps;
}

/** Neither punctuation nor a docstring. */
function isAtWork({ name, firstChild }: SyntaxNode): boolean {
  return /^[A-Z]/.test(name) && !(name === 'ExpressionStatement' && firstChild?.name === 'String');
}

/** What stands between the brackets, cut at the commas. */
function partsOf(node: SyntaxNode | null): SyntaxNode[][] {
  const parts: SyntaxNode[][] = [[]];
  for (const child of node ? childrenOf(node).slice(1, -1) : []) {
    if (child.name === ',') parts.push([]);
    else parts.at(-1)?.push(child);
  }
  return parts.filter((part) => part.length > 0);
}

function membersOf(node: SyntaxNode | null): Span[] {
  return partsOf(node).map((part) => ({ start: part[0]?.from ?? 0, end: part.at(-1)?.to ?? 0 }));
}
