import { basename } from 'node:path';
import type { Command, SyntaxNode } from 'unbash';
import { isTooBigToParse } from '../../support/shell/limits.ts';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';

/** Something that stock macOS, with bash 3.2 and BSD tools, does not have. */
export interface Lack {
  what: string;
  instead: string;
  offset: number;
}

type Kind = [what: string, instead: string];

/** Each pattern is tried on the command's arguments, joined by spaces. */
const COMMANDS: [name: RegExp, args: RegExp, ...Kind][] = [
  [/^(mapfile|readarray)$/, /^/, 'mapfile (bash 4)', 'a while read loop'],
  [/^(declare|local|typeset)$/, /^-[a-z]*A/, 'an associative array (bash 4)', 'case'],
  [/^(declare|local|typeset)$/, /^-[a-z]*[nglu]/, 'this option of declare (bash 4)', 'a plain assignment'],
  [/^shopt$/, /\b(globstar|lastpipe|inherit_errexit)\b/, 'this shell option (bash 4)', 'what bash 3.2 has'],
  [/^wait$/, /^-n/, 'wait -n (bash 4)', 'wait with a process id'],
  [/^grep$/, /(^| )(-[a-zA-Z]*P[a-zA-Z]*|--perl-regexp)( |$)/, 'grep -P', 'grep -E'],
  [/^sed$/, /(^| )(-[nE]*i (?!''|"")|--in-place)/, 'sed -i without a suffix', 'sed -i.bak'],
  [/^date$/, /(^| )(-u?d|--date|--iso-8601|--rfc-3339)/, 'this option of date', 'date +FORMAT, or python3'],
  [/^stat$/, /(^| )(-L?c|--format|--printf)/, 'stat -c', 'wc -c or date -r'],
  [/^find$/, / -(printf|regextype) /, 'this option of find', '-exec'],
  [/^xargs$/, /^(-\w+ )*(-d|--delimiter)/, 'xargs -d', 'tr and xargs -0'],
  [/^head$/, /(^| )-[nc] ?-\d/, 'head with a negative count', "sed '$d'"],
  [/^realpath$/, /(^| )(-[ms]|--relative)/, 'this option of realpath', 'python3'],
  [/^du$/, /(^| )-\w*b/, 'du -b', 'du -k'],
  [/^timeout$/, /^/, 'timeout', "the handler's own timeout"],
  [/^tac$/, /^/, 'tac', "sed -n '1!G;h;$p'"],
  [/^flock$/, /^/, 'flock', 'mkdir as a lock'],
];

/** A script that asks which system it is on, or tries a second spelling, is taken to know its business. */
export function lacksIn(source: string): Lack[] {
  if (isTooBigToParse(source) || /\b(uname|OSTYPE|BASH_VERSINFO)\b/.test(source)) return [];
  const nodes = syntaxNodes(source);
  const covered = new Set(nodes.flatMap(withFallback));
  const lookedUp = new Set(
    Array.from(source.matchAll(/\b(?:command -v|which|type|hash) +g?(\w+)/g), ([, name]) => name),
  );
  return nodes.flatMap((node) => {
    const isCovered = node.type === 'Command' && (covered.has(node) || lookedUp.has(nameOf(node)));
    const [what, instead = ''] = (!isCovered && kindOf(node)) || [];
    return what ? [{ what, instead, offset: node.pos }] : [];
  });
}

function kindOf(node: SyntaxNode): Kind | undefined {
  switch (node.type) {
    case 'Command': {
      const args = node.args.map(({ text }) => text).join(' ');
      const [, , ...kind] = COMMANDS.find(([name, pattern]) => name.test(nameOf(node)) && pattern.test(args)) ?? [];
      return kind.length === 2 ? (kind as Kind) : undefined;
    }
    case 'CaseModification':
      return ['${x,,} or ${x^^} (bash 4)', 'tr'];
    case 'Transform':
      return ['${x@Q} (bash 4)', 'printf %q'];
    case 'Redirect':
      return node.operator === '&>>' ? ['&>> (bash 4)', '>>file 2>&1'] : undefined;
    case 'Pipeline':
      return node.operators.includes('|&') ? ['|& (bash 4)', '2>&1 |'] : undefined;
    case 'CaseItem':
      return node.terminator?.endsWith('&') ? [`${node.terminator} (bash 4)`, 'a function'] : undefined;
    case 'TestUnary':
      return node.operator === '-v' ? ['[[ -v ]] (bash 4)', '[[ -n ${x+set} ]]'] : undefined;
    case 'ParameterExpansion':
      return /^-\d/.test(node.index?.text ?? '') ? ['a negative index (bash 4)', '${x[${#x[@]}-1]}'] : undefined;
    default:
      return undefined;
  }
}

/** As in `stat -c %s x || stat -f %z x`. */
function withFallback(node: SyntaxNode): Command[] {
  const isChoice = (node.type === 'AndOr' && node.operators.includes('||')) || (node.type === 'If' && node.else);
  const commands = isChoice ? simpleCommands(node) : [];
  const hasOtherSpelling = new Set(commands.filter((command) => !kindOf(command)).map(nameOf));
  return commands.filter(
    (command) => /^(stat|date|sed)$/.test(nameOf(command)) && hasOtherSpelling.has(nameOf(command)),
  );
}

function nameOf({ name }: Command): string {
  return basename(name?.value ?? '');
}
