import { join } from 'node:path';
import type { SyntaxNode, WordPart } from 'unbash';
import type { Wiring } from '../../discover/types.ts';
import { quote } from '../../support/shell/quote.ts';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import { isWithin } from '../../support/system/paths.ts';
import { isFile, realPath } from '../../support/system/stat.ts';
import { type Edit, textOf } from '../../support/text/spans.ts';
import { spanOf } from '../code/shell.ts';
import { isOwnCode } from '../code/start.ts';
import { insertion, replacement } from '../layout.ts';
import type { Mend, Problem } from '../types.ts';
import { WiringEditor } from '../wiring/editor.ts';
import { commandChange, type Site, sitesOf } from './site.ts';

const FOLDER_VARIABLES = ['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT', 'CLAUDE_PLUGIN_DATA', 'PWD', '0', 'BASH_SOURCE'];
const PRINTS_A_FOLDER = /\b(pwd|git rev-parse --show-toplevel)\b/;
/** One person's home folder, or the folder that a container keeps its checkout in. */
const CHECKOUT = /^(\/(Users|home|workspaces?|mnt|opt|srv|root)\/|~\/|\$\{?HOME\b|[A-Z]:\/)/;

/** Puts double quotes around each expansion that holds the project's path. */
export function* quotedFolders(problem: Problem): Iterable<Mend> {
  for (const site of sitesOf(problem).filter(({ file }) => file.language === 'shell')) {
    const edits = unquotedFolders(site).flatMap(({ pos, end }) => [insertion(pos, '"'), insertion(end, '"')]);
    yield* site.mend('Quote the path', edits);
  }
}

function unquotedFolders({ file }: Site): WordPart[] {
  const nodes = syntaxNodes(file.source).filter((node) => isOwnCode(file, spanOf(node)));
  const names = new Set(FOLDER_VARIABLES);
  const holdsFolder = (node: SyntaxNode): boolean =>
    syntaxNodes(node).some(
      (part) =>
        names.has(variableOf(part)) ||
        (part.type === 'Command' && PRINTS_A_FOLDER.test(textOf(file.source, spanOf(part)))),
    );
  // A value with a space of its own is a list of words, which is meant to be split.
  const isOnePath = (node: SyntaxNode): boolean =>
    syntaxNodes(node).every((part) =>
      part.type === 'Command'
        ? /^(cd|pwd|dirname|realpath|readlink|git)$/.test(part.name?.value ?? '') &&
          (part.name?.value !== 'git' || part.args[0]?.text === 'rev-parse')
        : !(part.type === 'Literal' && part.text.includes(' ')),
    );
  const isFolderPath = (node: SyntaxNode): boolean => holdsFolder(node) && isOnePath(node);
  for (const node of nodes)
    if (node.type === 'Assignment' && node.value.type === 'Word' && isFolderPath(node.value)) names.add(node.name);

  return nodes
    .filter((node) => node.type === 'Command')
    .flatMap((command) => [
      ...wordsOf(command),
      ...command.redirects.flatMap((one) => (one.type === 'Redirect' && one.target) || []),
    ])
    .flatMap((word) => (word.type === 'Word' && word.parts) || [])
    .filter((part) => /^(Simple|Parameter|Command)Expansion$/.test(part.type) && isFolderPath(part));
}

function variableOf(node: SyntaxNode): string {
  if (node.type === 'SimpleExpansion') return node.text.slice(1);
  return node.type === 'ParameterExpansion' ? node.parameter : '';
}

/** Starts each path of the command that names a file of the project, or of the plugin, from its variable. */
export function* anchoredPaths({ hook, finding }: Problem): Iterable<Mend> {
  const { wiring } = hook ?? {};
  if (!wiring) return;
  const { command = '', args } = wiring.handler;
  const variable = wiring.in.pluginRoot ? 'CLAUDE_PLUGIN_ROOT' : 'CLAUDE_PROJECT_DIR';
  const meant = (path: string): string | undefined => meantPath(path, wiring, finding.cause);
  const mend = { description: `Start the path from ${variable}` };
  if (args) {
    const editor = new WiringEditor(wiring.in);
    const edits = [command, ...args].flatMap((word, index) => {
      const path = index === 0 ? ['command'] : ['args', index - 1];
      return meant(word) === undefined ? [] : editor.set([...wiring.path, ...path], `\${${variable}}${meant(word)}`);
    });
    if (edits.length > 0) yield { ...mend, change: editor.change(...edits) };
    return;
  }
  const edits = simpleCommands(command).flatMap((call) =>
    wordsOf(call).flatMap((word): Edit | [] => {
      const path = word.type === 'Word' ? meant(word.value) : undefined;
      const anchor = wiring.in.pluginRoot ? `"\${${variable}}"` : `"$${variable}"`;
      return path === undefined ? [] : replacement(spanOf(word), anchor + (path && quote(path)));
    }),
  );
  if (edits.length > 0) yield { ...mend, change: commandChange(wiring, edits) };
}

/** For a script that looks for its own files from the root too. */
export function* fromRoot({ hook }: Problem): Iterable<Mend> {
  const { wiring } = hook ?? {};
  if (!wiring || wiring.handler.args || wiring.in.pluginRoot) return;
  // With `&&`, a later `|| exit 2` would answer for the `cd` too.
  const joint = /[;|&\n]/.test(wiring.handler.command ?? '') ? '|| exit;' : '&&';
  const change = commandChange(wiring, [insertion(0, `cd "$CLAUDE_PROJECT_DIR" ${joint} `)]);
  yield { description: "Start in the project's root", change };
}

/** What follows the root in the path that a word must mean. Undefined where it is sound, or means nothing here. */
function meantPath(word: string, wiring: Wiring, cause: string): string | undefined {
  const root = wiring.in.pluginRoot ?? wiring.projectDir;
  const isStarted = (path: string): boolean =>
    wiring.started.some(({ script }) => script.path === realPath(join(root, path)));
  if (cause === 'subfolder') return /^[\w.]/.test(word) && isStarted(word) ? join('/', word) : undefined;

  const steps = word.split('/');
  if (word.startsWith('/') && isWithin(word, root)) return word.slice(root.length).replace(/\/$/, '');
  // The user's own set-up lies there on every machine.
  const isForeign =
    CHECKOUT.test(word) && !/^(~|\$\{?HOME\}?|\/\w+\/[^/]+)\/\.claude\//.test(word.replace(/^\/workspaces?/, ''));
  const isMissing = wiring.missingScript?.endsWith(steps.at(-1) || '\0') || /^\$\{CLAUDE_PLUGIN_ROOT\}/.test(word);
  if (CHECKOUT.test(word) ? !isForeign : !isMissing && !(cause === 'bare-name' && wiring.programs.includes(word)))
    return undefined;
  // A bare name at the end of a foreign path is the same file only by chance.
  const tails = steps.map((_, index) => steps.slice(index).join('/')).slice(0, isForeign ? -1 : undefined);
  const usual = steps.length === 1 ? ['bin', '.claude/hooks', 'hooks'].map((folder) => `${folder}/${word}`) : [];
  const found = [...tails, ...usual].find((tail) => !/^[/$~]|\.\./.test(tail) && isFile(join(root, tail)));
  return found && join('/', found);
}
