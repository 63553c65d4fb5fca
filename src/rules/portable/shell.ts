import { basename } from 'node:path';
import { callsOf } from '../../discover/command/calls.ts';
import { shebangOf } from '../../discover/scripts/language.ts';
import type { Hook, Project, Script, Started, Wiring } from '../../discover/types.ts';
import { isSh } from '../../exec/trace/under-bash.ts';
import { distinct } from '../../support/lists.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import { realPath } from '../../support/system/stat.ts';
import { placesIn } from '../../support/text/place.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { activeHooks, isPowerShell } from '../wiring/active.ts';
import { type Bashism, bashismsIn } from './bashisms.ts';

const OF_MACOS = /^(afplay|osascript|terminal-notifier|pbcopy|xcodebuild|xcrun)$/;
const OF_LINUX = /^(notify-send|paplay|aplay|uname)$/;

export const shell: Rule = {
  id: 'portable/shell',
  severity: 'error',
  summary: 'The command string needs bash, but the client runs it with /bin/sh.',
  about: `The client starts every command string with \`/bin/sh\`, whatever \`SHELL\` or the handler's \`shell\` say. On Debian,
Ubuntu and WSL that is dash. There \`[[\` is an unknown command, so a test is always false, and \`<<<\` is a syntax
error with exit code 2, which refuses every call.

A script counts too if sh is what reads it: it is wired as \`sh x\`, sourced, or has no \`#!\` line or \`#!/bin/sh\`.
On a machine whose sh is bash, the finding is a warning. So it is for a hook that starts programs of macOS alone.`,
  example: {
    fires: { wire: { event: 'PostToolUse', matcher: 'Bash', handler: { command: 'wc -c <<<"$(cat)" >/dev/null' } } },
    mended: { wire: { event: 'PostToolUse', matcher: 'Bash', handler: { command: 'wc -c >/dev/null' } } },
  },
  inspect(project: Project): Iterable<Diagnostic> {
    const faults = activeHooks(project).flatMap((hook) =>
      faultsOf(hook.wiring).map((fault) => ({
        ...fault,
        hook,
        ...(isForMacos(hook) && { severity: 'warning' as const }),
      })),
    );
    return distinct(faults, ({ place }) => JSON.stringify(place));
  },
};

/** Its author's sh is bash. */
function isForMacos({ wiring, script }: Hook): boolean {
  const commands = simpleCommands(
    `${wiring?.handler.command ?? ''}\n${script?.language === 'shell' ? script.source : ''}`,
  );
  const words = commands.flatMap(wordsOf).map(({ text }) => basename(text));
  return words.some((word) => OF_MACOS.test(word)) && !words.some((word) => OF_LINUX.test(word));
}

export function failsUnderSh(wiring: Wiring): boolean {
  return faultsOf(wiring).some(({ severity }) => severity === 'error');
}

function faultsOf(wiring: Wiring): Diagnostic[] {
  if (wiring.handler.type !== 'command' || isPowerShell(wiring) || wiring.asBash) return [];
  const [inString] = stringsForSh(wiring).flatMap(bashismsIn);
  const inScripts = wiring.started.filter(isReadBySh).flatMap(({ script }) => inScript(script));
  if (!inString) return inScripts;
  const { what, instead, harm } = inString;
  const fault: Diagnostic = {
    cause: 'command',
    severity: severityOf(harm !== 'cosmetic'),
    place: wiring.place,
    message: `The client runs this command with /bin/sh, and ${what} needs bash. ${outcome(inString)}`,
    fix: `Use ${instead} instead, or move the command into a script that starts with #!/usr/bin/env bash.`,
  };
  return [fault, ...inScripts];
}

function stringsForSh({ handler, projectDir }: Wiring): string[] {
  const inner = callsOf(handler, projectDir, {})
    .filter(({ as, words, runner }) => as === 'inline' && isSh(words[runner]))
    .flatMap(({ words, target }) => words[target + 1] ?? []);
  return handler.args ? inner : [handler.command ?? '', ...inner];
}

function isReadBySh({ script, direct, reader }: Started): boolean {
  // Such a script looks which shell it has got.
  if (script.language !== 'shell' || /\$\{?(BASH_VERSION|BASH\b|ZSH_VERSION)|exec \S*(env )?bash/.test(script.source))
    return false;
  if (!direct) return isSh(reader);
  return !script.source.startsWith('#!') || isSh(shebangOf(script.source)[0]);
}

function inScript(script: Script): Diagnostic[] {
  return bashismsIn(script.source)
    .slice(0, 1)
    .map((bashism) => ({
      cause: script.file,
      severity: severityOf(bashism.harm === 'fails'),
      place: placesIn(script)(bashism.offset),
      message: `This script is read by sh, and ${bashism.what} needs bash. ${outcome(bashism)}`,
      fix: `Use ${bashism.instead} instead, or have bash read the script: make #!/usr/bin/env bash its very first bytes, and put no sh in front of it.`,
    }));
}

function outcome({ harm }: Bashism): string {
  return `Where sh is dash, as on Debian and Ubuntu, it ${harm === 'fails' ? 'fails' : 'means something else'}.`;
}

function severityOf(isHarmful: boolean): Diagnostic['severity'] {
  const shIsBash = process.platform === 'darwin' || basename(realPath('/bin/sh')) === 'bash';
  return isHarmful && !shIsBash ? 'error' : 'warning';
}
