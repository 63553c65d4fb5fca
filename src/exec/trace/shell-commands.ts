import { basename, posix } from 'node:path';
import { escapeRegExp, memoize } from 'es-toolkit';
import { type Case, type Command, type CommandArgument, parse, type SyntaxNode } from 'unbash';
import type { SourceFile } from '../../source/model.ts';
import type { SourceLine } from '../../source/spots.ts';
import { lineOfSpot } from '../../source/spots.ts';
import { fromAnyDialect, fromBasic, fromGlob, grepDialect } from '../../support/patterns/dialect.ts';
import { matches } from '../../support/patterns/match.ts';
import { remembered } from '../../support/remember.ts';
import { syntaxNodes } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import type { Test } from './comparisons.ts';
import { jqCall, scanFilter } from './jq.ts';
import type { TraceContext } from './read-trace.ts';
import { isPiped } from './shell-flow.ts';
import type { ShellCommand } from './shell-records.ts';
import { squeezed } from './shell-records.ts';
import { Expansion } from './shell-words.ts';
import type { Trace } from './types.ts';

const BUILTINS = new Set(
  `: [ break builtin cd continue declare echo eval exit export false getopts let local mapfile printf pwd read readarray
  readonly return set shift shopt test trap true umask unset wait`.split(/\s+/),
);
/** Programs that read the files which they are given. */
const READERS = /^(cat|head|tail|wc|stat|source|\.|tac|sort|cmp|diff|ls)$/;
/** Programs that pass on a text of the hook's, and have none of their own. */
const FILTERS = /^(echo|printf|cat|head|tail|tee|tr|sed|jq|timeout)$/;
export const ASKS_FOR_PROGRAM = /^(command -v|which|type|hash) /;
const WRAPPERS = /^(exec|command|env|nohup|nice|time|timeout|xargs)$/;
/** A name of mktemp's. It is new in each run, and holds only what the hook has just put there. */
const SCRATCH = /\/tmp\.\w{8,10}(\/|$)/;
const GREP_VALUES = /^(-[ABCmd]|--(max-count|include|exclude|exclude-dir))$/;

/** One traced command, with all that is needed to read it. */
interface Step {
  trace: Trace;
  site: SourceLine;
  command: ShellCommand;
  expand: Expansion;
  context: TraceContext;
}

const nodeOf = memoize((text: string): SyntaxNode | undefined => parse(text).commands[0]?.command);

const casesOf = remembered(({ source, outline }: SourceFile): Case[] =>
  outline ? syntaxNodes(source).filter((node) => node.type === 'Case') : [],
);

/** Adds what one command of bash compares, reads and starts. */
export function noteShellCommand(trace: Trace, site: SourceLine, command: ShellCommand, context: TraceContext): void {
  const step = { trace, site, command, context, expand: new Expansion(command, context.payload) };
  for (const name of command.unset) trace.reads.push({ ...site, kind: 'variable', name });
  const { text } = command;
  const node = text.startsWith('case ') ? undefined : nodeOf(text.startsWith('for ') ? `${text}; do :; done` : text);
  if (!node) noteCase(step);
  else if (node.type === 'Command') noteCall(step, node);
  else if (node.type === 'For') for (const word of node.wordlist ?? []) noteGlob(step, step.expand.text(word));
  else for (const inner of syntaxNodes(node)) noteTest(step, inner);
}

function compare({ trace, site }: Step, test: Test): void {
  trace.comparisons.push({ ...site, ...test, from: SCRATCH.test(test.from ?? '') ? undefined : test.from });
}

function readFile(
  { trace, site, expand }: Step,
  name: string | undefined,
  kind: 'file' | 'folder' | 'glob' | 'link' = 'file',
): void {
  if (name && !/^(-|\/dev\/)|[$`\n]/.test(name) && !SCRATCH.test(name))
    trace.reads.push({ ...site, kind, name: expand.path(name) });
}

function noteGlob(step: Step, name: string | undefined): void {
  if (name?.includes('*')) readFile(step, name, 'glob');
}

function noteTest(step: Step, node: SyntaxNode): void {
  const { expand, command } = step;
  if (node.type === 'TestUnary') noteUnary(step, node.operator, expand.text(node.operand));
  if (node.type === 'ArithmeticBinary' && /^([<>]=?|[=!]=)$/.test(node.operator)) {
    const [value, limit] = [node.left, node.right].map((side) => {
      const word = side.type === 'ArithmeticWord' ? side.value : '';
      return (command.values.get(word) ?? command.values.get(`$${word}`))?.[0] ?? word;
    });
    noteLimit(step, value, limit);
  }
  if (node.type !== 'TestBinary') return;
  if (node.operator === '=~')
    noteMatch(step, node.left, node.right, fromAnyDialect(expand.pattern(node.right, String)));
  else if (node.operator.endsWith('='))
    noteMatch(step, node.left, node.right, `^${expand.pattern(node.right, fromGlob)}$`);
  else noteLimit(step, expand.text(node.left), expand.text(node.right));
}

function noteUnary(step: Step, operator: string, operand: string | undefined): void {
  if (operator === '-x' && operand?.includes('/'))
    step.trace.programs.push({ ...step.site, argv: [step.expand.path(operand)], missing: true, asked: true });
  else if (/^-[Lh]$/.test(operator)) readFile(step, operand, 'link');
  else if (/^-[defrs]$/.test(operator)) readFile(step, operand, operator === '-d' ? 'folder' : 'file');
}

function noteLimit({ trace, site }: Step, value: string | undefined, limit: string | undefined): void {
  if (/^ *\d+$/.test(limit ?? ''))
    trace.limits.push({
      ...site,
      value: /^ *\d+$/.test(value ?? '') ? Number(value) : undefined,
      limit: Number(limit),
    });
}

function noteMatch(step: Step, left: CommandArgument | undefined, right: CommandArgument, pattern: string): void {
  const { expand, command, context } = step;
  const subject = expand.text(left);
  // Where a test is all of its command, its status tells.
  const isAlone = !/&&|\|\||! | -[ao] /.test(command.text) && command.status !== undefined;
  const byStatus = isAlone ? (command.status === 0) !== command.text.includes(' != ') : undefined;
  const flags = context.model.code.includes('nocasematch') ? 'i' : '';
  const result = subject === undefined ? byStatus : matches(pattern, subject, flags);
  if (pattern !== '^.*$') compare(step, { pattern, written: expand.text(right) ?? right.text, subject, result });
}

function noteCase(step: Step): void {
  const { site, command, expand, context } = step;
  const file = context.model.files.find(({ path }) => path === site.path);
  const lineAt = (offset: number): number => (file ? lineOfSpot({ in: file, offset }).line : 0);
  const onLine = (file ? casesOf(file) : []).filter(
    ({ pos, word }) => lineAt(pos) <= site.line && site.line <= lineAt(word.end),
  );
  const node = onLine.find(({ word }) => squeezed(command.text) === squeezed(`case ${word.text} in`)) ?? onLine[0];
  if (!node || !file) return;
  const subject = expand.text(node.word);
  const { offset = -1 } = command.next ?? {};
  const flags = context.model.code.includes('nocasematch') ? 'i' : '';
  for (const { pattern: words, body } of node.items) {
    const wasTaken = body.pos <= offset && offset < body.end;
    let holds = false;
    for (const word of words.filter((one) => one.text !== '*')) {
      const pattern = `^${expand.pattern(word, fromGlob)}$`;
      const result =
        subject === undefined
          ? wasTaken && (words.length === 1 || matches(pattern.slice(1, -1), JSON.stringify(context.payload)))
          : matches(pattern, subject, flags);
      compare(
        { ...step, site: { ...site, line: lineAt(word.pos) } },
        { pattern, written: expand.text(word) ?? word.text, subject, result },
      );
      holds ||= result;
    }
    if (holds || wasTaken) return;
  }
}

function noteCall(step: Step, node: Command): void {
  const { trace, site, command, expand, context } = step;
  for (const one of node.redirects)
    if (one.type === 'Redirect' && one.operator === '<') readFile(step, expand.text(one.target));
  const target = node.redirects.find((one) => one.type === 'Redirect' && /^>>?$/.test(one.operator));
  if (command.status === 1 && /^(echo|printf|:)$/.test(node.name?.text ?? '') && target?.type === 'Redirect')
    trace.programs.push({
      ...site,
      argv: ['>', expand.text(target.target) ?? ''],
      missing: false,
      asked: true,
      status: 1,
    });
  const all = wordsOf(node).flatMap((word) => expand.words(word));
  const isAsked = ASKS_FOR_PROGRAM.test(all.join(' '));
  const isPrefix = (word: string): boolean => WRAPPERS.test(word) || /^(-|\w+=|\d+\w?$)/.test(word);
  const argv = isAsked
    ? all.slice(-1)
    : all.slice(WRAPPERS.test(all[0] ?? '') ? all.findIndex((word) => !isPrefix(word)) : 0);
  const [name = '', ...args] = argv;
  const program = basename(name);

  if (program === '[' || program === 'test')
    noteBracketTest(
      step,
      node.args.filter(({ text }) => text !== ']' && text !== '!'),
    );
  const isFunction = context.model.files.some(({ outline }) => outline?.functions.some((one) => one.name === name));
  if (name === '' || BUILTINS.has(name) || (isFunction && !command.missing) || /[$`]/.test(name)) return;
  // Bash has looked up a plain first word, so 127 from that is another program's, unless it is a shell that passes it on.
  const wasLookedUp = name === node.name?.text && name === program && !/^(ba)?sh$/.test(name);
  const missing = isAsked ? command.status !== 0 : command.missing || (command.status === 127 && !wasLookedUp);
  trace.programs.push({ ...site, argv, cwd: command.cwd, missing, asked: isAsked, status: command.status });
  if (isAsked) return;

  if (/^([ef]?grep|rg)$/.test(program)) noteGrep(step, program, args, node);
  else if (program === 'jq') noteJq(step, args, node);
  else if (/^(sed|g?awk)$/.test(program)) noteScript(step, program, args);
  else if (program === 'find')
    readFile(step, `${args[0]}/${args.find((_, index) => /^-i?name$/.test(args[index - 1] ?? '')) ?? '*'}`, 'glob');
  else if (READERS.test(program))
    for (const word of args.filter((one) => !/^[+\d%]/.test(one)))
      readFile(step, word, word.includes('*') ? 'glob' : 'file');
}

function noteBracketTest(step: Step, words: CommandArgument[]): void {
  const { expand } = step;
  for (const [index, { text: operator }] of words.entries()) {
    const [left, right] = [words[index - 1], words[index + 1]];
    if (!right) continue;
    if (/^(==?|!=)$/.test(operator)) noteMatch(step, left, right, `^${expand.pattern(right, escapeRegExp)}$`);
    else if (/^-(eq|ne|[lg][te])$/.test(operator)) noteLimit(step, expand.text(left), expand.text(right));
    else noteUnary(step, operator, expand.text(right));
  }
}

/** What a command reads on stdin: a text, a file, or neither where it cannot be told. */
function inputOf(step: Step, node: Command): Pick<Test, 'subject' | 'from'> {
  const { command, expand, context } = step;
  for (const one of node.redirects) {
    if (one.type === 'HereString') return { subject: expand.text(one.target) };
    if (one.type === 'Redirect' && one.operator === '<') return { from: expand.path(expand.text(one.target) ?? '') };
  }
  const { previous } = command;
  const feeder = feederOf(step);
  if (!feeder || !previous) return {};
  const before = new Expansion(previous, context.payload);
  const last = before.text(feeder.args.at(-1));
  if (feeder.name?.text === 'echo' || feeder.name?.text === 'printf') return { subject: last };
  return READERS.test(feeder.name?.text ?? '') && last && /[./]/.test(last) ? { from: before.path(last) } : {};
}

/** The command before this one in a pipeline. */
function feederOf({ site, command, context }: Step): Command | undefined {
  const file = context.model.files.find(({ path }) => path === site.path);
  const feeder = command.previous && file && isPiped(command, file) ? nodeOf(command.previous.text) : undefined;
  return feeder?.type === 'Command' ? feeder : undefined;
}

function noteGrep(step: Step, program: string, args: string[], node: Command): void {
  const [options, operands, given]: [string[], string[], string[]] = [[], [], []];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (!word.startsWith('-') || options.includes('--')) operands.push(word);
    else options.push(word);
    if (word !== options.at(-1) || options.includes('--')) continue;
    if (/^-[a-zA-Z]*e$/.test(word)) given.push(args[++index] ?? '');
    else if (/^-[a-zA-Z]*f$/.test(word)) given.push(...linesOfRuleFile(step, args[++index] ?? ''));
    else if (GREP_VALUES.test(word)) index++;
  }
  // A pattern that starts with a dash was meant as one, though grep takes it for an option.
  if (given.join('') === '' && operands.length === 0 && args.at(-1)?.startsWith('-')) given.push(...options.splice(-1));
  const has = (letter: string): boolean => options.some((option) => /^-\w/.test(option) && option.includes(letter));
  const texts = (given.length > 0 ? given : operands.splice(0, 1)).flatMap((text) => text.split('\n')).filter(Boolean);
  const isRecursive = has('r') || has('R');
  const [, included] = /--include[= ](\S+)/.exec(args.join(' ')) ?? [];
  for (const name of operands.map((one) => (isRecursive && included ? posix.join(one, included) : one)))
    readFile(step, name, name.includes('*') ? 'glob' : isRecursive ? 'folder' : 'file');
  // What is piped to xargs names the files, and is not their text.
  const piped = node.name?.text === 'xargs' ? {} : inputOf(step, node);
  const input = operands[0] ? { from: step.expand.path(operands[0]) } : piped;
  const spell = { fixed: escapeRegExp, basic: fromBasic, extended: String }[grepDialect(program, options)];
  const { status } = step.command;
  for (const written of texts) {
    const core = fromAnyDialect(spell(written));
    const pattern = has('x') ? `^(?:${core})$` : has('w') ? `\\b(?:${core})\\b` : core;
    const byStatus =
      status === undefined || (status === 0 && (has('v') || texts.length > 1))
        ? undefined
        : (status === 0) !== has('v');
    const result = input.subject === undefined ? byStatus : matches(pattern, input.subject, has('i') ? 'im' : 'm');
    compare(step, { pattern, written, ...input, result });
  }
}

function linesOfRuleFile({ context }: Step, name: string): string[] {
  const file = context.model.files.find(({ path }) => basename(path) === basename(name));
  return file?.tokens.map(({ text }) => text) ?? [];
}

function noteJq(step: Step, args: string[], node: Command): void {
  const { trace, site, expand, context } = step;
  const { filter, files, hasInput } = jqCall(args);
  if (!hasInput) return;
  const { subject, from } = files[0] ? { from: expand.path(files[0]), subject: undefined } : inputOf(step, node);
  readFile(step, from);
  const feeder = feederOf(step)?.name?.text;
  const isOutput = feeder !== undefined && !FILTERS.test(feeder);
  const isPayload =
    (!from || SCRATCH.test(from)) && (subject === undefined ? !isOutput : subject.includes('hook_event_name'));
  const file = isOutput ? undefined : trace.reads.findLast(({ kind }) => kind === 'file')?.name;
  const name = isPayload ? 'payload' : (from ?? file ?? 'output');
  const { paths, tests } = scanFilter(filter, isPayload ? context.payload : undefined);
  for (const test of tests) compare(step, { ...test, from });
  for (const keys of paths) trace.reads.push({ ...site, kind: 'field', name, keys });
}

/** The patterns in a script of sed or awk. Whether they matched cannot be seen. */
function noteScript(step: Step, program: string, args: string[]): void {
  const [script = '', ...files] = args.filter(
    (word, index) => !word.startsWith('-') && !/^-[Fv]$/.test(args[index - 1] ?? ''),
  );
  const isBasic = program === 'sed' && !args.some((word) => /^-\w*[Er]/.test(word));
  const from = files[0] && step.expand.path(files[0]);
  readFile(step, from);
  if (program === 'sed' && !args.some((word) => /^-\w*n/.test(word))) return;
  for (const [, written = ''] of script.matchAll(/(?:^|[\s;{,~(!]|\bs)\/((?:\\.|[^/\\\n])+)\//g))
    compare(step, { pattern: fromAnyDialect(isBasic ? fromBasic(written) : written), written, from });
}
