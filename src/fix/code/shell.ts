import { escapeRegExp } from 'es-toolkit';
import { type Command, parse, type Redirect, type Statement, type SyntaxNode } from 'unbash';
import type { SourceFile } from '../../source/model.ts';
import { quote } from '../../support/shell/quote.ts';
import { childrenOf, simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { staticValue, variableOf } from '../../support/shell/words.ts';
import { applyEdits, type Edit, type Span, textOf } from '../../support/text/spans.ts';
import { insertion, linesAfter, linesBefore, replacement, startsLine, withSpaceBefore } from '../layout.ts';
import { objectsIn } from './shell-objects.ts';
import { firstAtWork, isOwnCode } from './start.ts';
import type { Code, Print } from './types.ts';

const SAVES_STDIN = /^(\w+)="?\$\((cat( -)?( 2>\/dev\/null)?( \|\| (true|:|echo \S+))?)\)"?$/;
/** Programs that may want the payload: the usual readers, and any that is named by a path or a variable. */
const READERS = /^(cat|read|grep|sed|awk|tee|xargs|source|\.|(ba|z)?sh|node|bun|npx|uv|python3?|perl|ruby)$|[/$]/;
const PAYLOAD = 'hook_input';

export function shellCode(file: SourceFile): Code {
  const { source } = file;
  const script = parse(source);
  const nodes = syntaxNodes(script);
  const lists = nodes.filter((node) => node.type === 'CompoundList' || node.type === 'Script');
  const usesJq = simpleCommands(script).some(({ name }) => name?.value === 'jq');
  return {
    blocks: lists.map(spanOf),
    prints: printsIn(script, source).filter((print) => isOwnCode(file, print)),
    objects: (file.outline?.literals ?? []).filter((literal) => isOwnCode(file, literal)).flatMap(objectsIn),
    asContext: (prints, event) => asContext(source, prints, event, usesJq),
    asJson: () => [],
    streamsByNumber: () => nodes.flatMap((node) => streamByNumber(node, source)),
    loopGuard: () =>
      withPayload(file, [], (payload) => [
        usesJq
          ? `if [ "$(${payload}jq -r .stop_hook_active)" = true ]; then exit 0; fi`
          : `if ${payload}grep -Eq '"stop_hook_active": *true'; then exit 0; fi`,
      ]),
    setFromPayload: (variables) =>
      withPayload(
        file,
        variables.map(({ name }) => name),
        (payload) => variables.map(({ name, real }) => `${name}=$(${payload}jq -cr ".${real} // empty")`),
      ),
    redirects: (from, to) => renamedInJq(file, from.join('.'), to.join('.')).map((edit) => ({ holder: '', edit })),
  };
}

function renamedInJq(file: SourceFile, wrong: string, right: string): Edit[] {
  const path = new RegExp(`(?<![\\w\\])])\\.${escapeRegExp(wrong)}\\b`, 'g');
  const calls = (file.outline?.rows ?? []).filter((row) => row.table === 'jq' && isOwnCode(file, row));
  return calls
    .flatMap(({ cells }) => cells)
    .filter((cell) => textOf(file.source, cell).match(path))
    .map((cell) => replacement(cell, textOf(file.source, cell).replace(path, `.${right}`)));
}

/**
 * Adds statements at the start that read the payload, once or for each of `variables`, and leaves stdin as the rest needs it.
 * `make` gets what to put in front of a command that reads.
 */
function withPayload(file: SourceFile, variables: string[], make: (payload: string) => string[]): Edit[] {
  const { source, path } = file;
  const statements = parse(source).commands.map(spanOf);
  const piped = (name: string): string => `printf %s "$${name}" | `;
  const saving = statements.find((statement) => SAVES_STDIN.test(textOf(source, statement)));
  if (saving) {
    const lines = make(piped(textOf(source, saving).split('=')[0] ?? ''));
    const endsLine = /^[ \t]*(#.*)?\r?\n/.test(source.slice(saving.end));
    return [endsLine ? linesAfter(source, saving, lines) : insertion(saving.end, `; ${lines.join('; ')}`)];
  }

  const first = firstAtWork(file, statements);
  if (!first) return [];
  const isNeededLater = mayReadStdin(parse(source), variables);
  const lines = variables.length > 1 || isNeededLater ? [`${PAYLOAD}=$(cat)`, ...make(piped(PAYLOAD))] : make('');
  const isBash = /^#!.*\b(bash|zsh)\b/.test(source);
  if (path && startsLine(source, first.start)) {
    const again = isBash ? `exec <<<"$${PAYLOAD}"` : `exec <<END\n$${PAYLOAD}\nEND`;
    return [linesBefore(source, first, isNeededLater ? [...lines, again] : lines)];
  }
  if (!isNeededLater) return [insertion(first.start, `${lines.join('; ')}; `)];
  const end = statements.at(-1)?.end ?? first.end;
  return [insertion(first.start, `${lines.join('; ')}; ${piped(PAYLOAD)}{ `), insertion(end, '; }')];
}

/** A program that is handed one of the variables has its data from there. */
function mayReadStdin(node: SyntaxNode, variables: string[]): boolean {
  const mayRead = (inner: SyntaxNode): boolean => mayReadStdin(inner, variables);
  if (node.type === 'Pipeline') return node.commands.slice(0, 1).some(mayRead);
  const isHanded = (word: SyntaxNode): boolean =>
    syntaxNodes(word).some((part) => variables.includes(variableOf(part)));
  const isFed = 'redirects' in node && node.redirects.some(({ operator }) => operator.startsWith('<'));
  if (isFed) return false;
  if (node.type === 'Command' && node.name && isReader(node) && !node.args.some(isHanded)) return true;
  return childrenOf(node).some(mayRead);
}

function isReader({ name, args }: Command): boolean {
  const program = name?.value ?? '';
  if (program === 'jq') return !args.some(({ text }) => /^-\w*n\w*$/.test(text));
  return READERS.test(program);
}

/** What is piped on, captured or redirected as a whole is not printed. */
function printsIn(node: SyntaxNode, source: string, previous?: Statement): Print[] {
  if (node.type === 'Command') {
    const follows = previous?.command.type === 'Command' && printOf(previous.command, source, false) !== undefined;
    const print = printOf(node, source, follows);
    return print ? [print] : [];
  }
  if (node.type === 'Statement') return printsIn(node.command, source, previous);
  if (/^(Pipeline|Word|Assignment|Redirected|TestCommand)$/.test(node.type)) return [];
  const siblings = node.type === 'CompoundList' || node.type === 'Script' ? node.commands : [];
  return childrenOf(node).flatMap((child) =>
    printsIn(child, source, siblings[siblings.indexOf(child as Statement) - 1]),
  );
}

function printOf(command: Command, source: string, follows: boolean): Print | undefined {
  const { name, args, redirects } = command;
  const outputs = redirects.filter((one): one is Redirect => one.type === 'Redirect' && one.operator.includes('>'));
  const isText = name?.value === 'cat' && args.length === 0 && redirects.some(({ type }) => type === 'HereDoc');
  const isJq = name?.value === 'jq' && !isReader(command);
  if (!(isText || isJq || name?.value === 'echo' || (name?.value === 'printf' && args[0]?.text !== '-v')))
    return undefined;
  const [output] = outputs;
  const span = spanOf(command);
  if (!output) return { ...span, stream: 'stdout', switched: [insertion(span.end, ' >&2')], value: span, follows };
  if (outputs.length > 1 || !/^1?>&2$/.test(textOf(source, spanOf(output)))) return undefined;
  const isFirst = output.pos === span.start;
  const cut = isFirst ? { start: output.pos, end: name?.pos ?? 0 } : withSpaceBefore(source, spanOf(output));
  return { ...span, stream: 'stderr', switched: [replacement(cut, '')], value: span, follows };
}

function asContext(source: string, prints: Print[], event: string, usesJq: boolean): Edit[] {
  const whole = { start: prints[0]?.start ?? 0, end: prints.at(-1)?.end ?? 0 };
  const fixed = prints.map((print) => fixedText(textOf(source, print)));
  if (!fixed.includes(undefined)) {
    const answer = { hookSpecificOutput: { hookEventName: event, additionalContext: fixed.join('\n') } };
    return [replacement(whole, `printf '%s\\n' ${quote(JSON.stringify(answer))}`)];
  }
  // A here-document's text comes after its command, so nothing can be put around it.
  if (!usesJq || (prints.length > 1 && textOf(source, whole).includes('<<'))) return [];
  const toStdout = prints.flatMap(({ stream, switched }) => (stream === 'stderr' ? switched : []));
  const shifted = toStdout.map((edit) => ({ ...edit, start: edit.start - whole.start, end: edit.end - whole.start }));
  const printing = applyEdits(textOf(source, whole), shifted);
  const encoder = `jq -Rs '{hookSpecificOutput: {hookEventName: "${event}", additionalContext: .}}'`;
  return [replacement(whole, `${prints.length > 1 ? `{ ${printing}; }` : printing} | ${encoder}`)];
}

/** What a plain `echo` prints, if that is always the same. */
function fixedText(text: string): string | undefined {
  const [command] = simpleCommands(text);
  const words = command?.args.map((word) => staticValue(word)) ?? [];
  const isPlain = command?.name?.value === 'echo' && !words.includes(undefined) && !/^-[neE]+$/.test(words[0] ?? '');
  return isPlain && !words.join().includes('\\') ? words.join(' ') : undefined;
}

function streamByNumber(node: SyntaxNode, source: string): Edit[] {
  if (node.type === 'CommandExpansion')
    return /^\$\(\s*<\s*\/dev\/stdin\s*\)$/.test(node.text) ? [insertion(node.pos + 2, 'cat')] : [];
  if (node.type === 'Command' && /^(cat|jq)$/.test(node.name?.value ?? '')) {
    const named = node.args.filter((word) => staticValue(word) === '/dev/stdin' && word === node.args.at(-1));
    return named.map((word) => replacement(withSpaceBefore(source, spanOf(word)), ''));
  }
  if (node.type !== 'Redirect') return [];
  const target = node.target?.value ?? '';
  if (node.operator === '<' && target === '/dev/stdin') return [replacement(withSpaceBefore(source, spanOf(node)), '')];
  const number = { '/dev/stdout': 1, '/dev/stderr': 2 }[target];
  const start = node.descriptor?.end ?? node.pos;
  return number && /^>>?$/.test(node.operator) ? [{ start, end: node.end, text: `>&${number}` }] : [];
}

export function spanOf({ pos, end }: SyntaxNode): Span {
  return { start: pos, end };
}
