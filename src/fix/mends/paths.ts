import { join } from 'node:path';
import { OWN_FOLDER } from '../../discover/command/calls.ts';
import { checkoutIn } from '../../discover/command/checkout.ts';
import type { Wiring } from '../../discover/types.ts';
import { quote } from '../../support/shell/quote.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import { isWithin } from '../../support/system/paths.ts';
import { isFile, realPath } from '../../support/system/stat.ts';
import type { Edit } from '../../support/text/spans.ts';
import { spanOf } from '../code/shell.ts';
import { insertion, replacement } from '../layout.ts';
import type { Mend, Problem } from '../types.ts';
import { WiringEditor } from '../wiring/editor.ts';
import { commandChange } from './site.ts';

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

export function* anyCheckout({ hook }: Problem): Iterable<Mend> {
  const { wiring } = hook ?? {};
  const { command, args = [] } = (wiring && checkoutIn(wiring.handler, wiring.projectDir)?.handler) ?? {};
  if (!wiring || !command) return;
  const editor = new WiringEditor(wiring.in);
  const edits = [
    editor.set([...wiring.path, 'command'], command),
    ...args.map((arg, index) => editor.set([...wiring.path, 'args', index], arg)),
  ];
  yield { description: 'Start the path from CLAUDE_PROJECT_DIR', change: editor.change(...edits) };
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
  const isMissing = wiring.missingScript?.endsWith(steps.at(-1) || '\0') || word.startsWith('${CLAUDE_PLUGIN_ROOT}');
  const isBare = cause === 'bare-name' && wiring.programs.includes(word);
  if (!(isMissing || isBare) || /^(\/|~|\$\{?HOME\b)/.test(word)) return undefined;
  // Only the start may be wrong. A file of the same name in another folder may be another script.
  const isBesideShell = OWN_FOLDER.test(word.replaceAll('"', ''));
  const tail = steps.slice(1).filter((step) => !isBesideShell || step !== '..');
  const path = word.startsWith('$') ? tail.join('/') : word;
  const usual = ['bin', '.claude/hooks', 'hooks'].map((folder) => join(folder, path));
  const found = [path, ...(word.includes('/') ? [] : usual)].find((one) => isFile(join(root, one)));
  return found && isWithin(join(root, found), root) ? join('/', found) : undefined;
}
