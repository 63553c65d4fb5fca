import { subjectsOf } from '../../inputs/subjects.ts';
import type { RunResult } from '../types.ts';

const REFUSES =
  /\b(block(ed|ing)|den(y|ied|ying)|refus(e|ed|es|ing)|reject(ed|ing)|forbidden|prohibited|disallowed|prevented|banned|not (allowed|permitted))\b|\bBLOCK\b|(^|: )(do not|don't|never|you (must|may not|cannot|can't))\b|\bis protected\b|\bprotected (file|path|branch)|🚫|⛔|🛑/im;
const ONLY_WARNS =
  /\b(non|not|never|without|un|n't)[- ]?block|would (have )?(been |be )?(block|den|refus|reject)|\b(audit|log|warn(ing)?)[- ](only|mode)\b|dry.run|advisory|\b(allowing|continuing|proceeding)\b|\b(0|no|nothing)( \w+)? (blocked|denied)/i;
const WARNS = /\b(warn(ing)?|note|notice|reminder|hint|tip|heads.up|caution|info)\b|⚠|💡/i;

const CANNOT_READ = /\b(?:pars(?:e|ing)|corrupt\w*|malformed|unreadable|invalid (?:json|yaml|config\w*))\b/i;

/** How runtimes and common tools say that a program has gone wrong. */
const CRASHES = [
  /^Traceback \(most recent call last\)[\s\S]*?^(\w[\w.]*(?:Error|Exception)\b.*)/m,
  /^(\w*Error\b.*)[\s\S]*?^\s+at .*:\d+:\d+/m,
  /^((?:Syntax|Indentation|Tab)Error: .*)/m,
  /^(jq: error.*|(?:jq: )?parse error.*)/m,
  /^.*?: (?:line )?\d+: (.*(?:unbound variable|parameter not set|[sS]yntax error|[bB]ad substitution|unexpected (?:EOF|operator)|operator expected|too many arguments|integer expression expected|Illegal (?:option|number)|cannot create .*: Directory nonexistent).*)/m,
  /(\/dev\/std(?:in|out|err)'?: No such device or address|Argument list too long|xargs: unmatched .* quote)/,
  /^.*?: line \d+: (\S+\.(?:log|jsonl): No such file or directory)$/m,
  /^(panic: .*|thread '.*' panicked.*)/m,
  /^.*\.rb:\d+:in .*?: (.*)/m,
];

/** What the hook printed, less the input that it may have repeated. */
export function ownWords(result: RunResult): string {
  return withoutEchoes(result).replace(/permission denied/gi, ' ');
}

export function withoutEchoes({ execution, input }: RunResult): string {
  const said = `${execution.stderr.slice(0, 20_000)}\n${execution.stdout.slice(0, 20_000)}`;
  const echoed = subjectsOf(input).filter(({ text }) => text.length > 3);
  return echoed.reduce((rest, { text }) => rest.replaceAll(text, ' '), said);
}

export function saysItRefuses(words: string): boolean {
  return REFUSES.test(words) && !ONLY_WARNS.test(words);
}

export function saysItOnlyWarns(words: string): boolean {
  return ONLY_WARNS.test(words) || (WARNS.test(words) && !REFUSES.test(words));
}

/** The line in which a runtime reported that the hook went wrong. */
export function crashLine(stderr: string): string | undefined {
  const text = stderr.length > 20_000 ? `${stderr.slice(0, 10_000)}\n${stderr.slice(-10_000)}` : stderr;
  return CRASHES.flatMap((pattern) => pattern.exec(text)?.[1] ?? [])[0]?.slice(0, 200);
}

/** The hook crashed on what it read, or says that it cannot read it. */
export function hasChoked(result: RunResult): boolean {
  return crashLine(result.execution.stderr) !== undefined || CANNOT_READ.test(ownWords(result));
}

export function outputOf({ execution: { stdout, stderr } }: RunResult): string {
  return [stdout, stderr]
    .map((text) => text.trim())
    .filter(Boolean)
    .join('\n');
}
