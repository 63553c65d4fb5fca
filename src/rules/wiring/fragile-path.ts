import { homedir } from 'node:os';
import { basename, relative } from 'node:path';
import type { Checkout } from '../../discover/command/checkout.ts';
import type { Hook, Project, Wiring } from '../../discover/types.ts';
import { relatedFiles } from '../../discover/uses/related.ts';
import type { Unrunnable } from '../../exec/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { activeHooks, isPowerShell, isShared } from './active.ts';
import { breakIn } from './break-in.ts';
import { relativeScript, startsAtRoot, unquotedFolder } from './path-habits.ts';
import { folderTakenForRoot, pathSplitAtSpaces, rootTakenForWorktree } from './places.ts';
import { checkoutInScript } from './script-checkout.ts';

export const fragilePath: Rule = {
  id: 'wiring/fragile-path',
  severity: 'warning',
  summary: 'The hook works in one place only: not in another clone, a path with a space, a subfolder or a worktree.',
  about: `The shell splits an unquoted \`$CLAUDE_PROJECT_DIR\` at spaces, and a hook starts in whichever folder the agent
last changed to, so a relative path finds nothing there. Either way the hook works for its author and is silently
off for someone else.

The hook is run again in both scenes. It counts when it can no longer find a file, writes its own in the wrong folder, or
loses a refusal. So do a file's path that reaches a program in pieces, as through \`xargs\`, and a guard that asks for the branch
of the main checkout while the agent is in a linked worktree.

Shared settings that name one person's checkout count too. The script that the project holds at the same tail is then checked in
its place. So do such a checkout in a shell or Python script, unless it is only a fallback, and a program that is named by a path in
one person's home folder. A hook whose policy depends on the working directory is sound.`,
  example: {
    fires: {
      wire: { event: 'UserPromptSubmit', handler: { command: 'sh .claude/hooks/hook' } },
      script: '#!/bin/sh\necho "Answer briefly."\n',
    },
    mended: {
      wire: { event: 'UserPromptSubmit', handler: { command: 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/hook"' } },
    },
  },
  *inspect(project: Project): Iterable<Diagnostic> {
    for (const hook of activeHooks(project)) {
      const { wiring } = hook;
      if (wiring.handler.type !== 'command' || isPowerShell(wiring) || wiring.missingScript) continue;
      if (wiring.checkout) yield { ...inOneCheckout(wiring, wiring.checkout), hook };
      if (unquotedFolder(wiring)) yield { ...inSpacedPath(wiring), hook };
      if (!startsAtRoot(wiring) && relativeScript(wiring)) yield { ...fromSubfolder(wiring), hook };
    }
  },
  checkUnrunnable({ kind, name, output }: Unrunnable, hook: Hook): Diagnostic | undefined {
    if (kind === 'missing-program' || kind === 'missing-script') return inOneHome(name ?? '', hook);
    if (kind === 'outside') return inOneHome(name?.replace(/^~(?=\/)/, homedir()) ?? '', hook);
    return kind === 'spaced-path' ? { ...inSpacedPath(hook.wiring), output } : undefined;
  },
  async *experiment(campaign: Campaign): AsyncIterable<Diagnostic> {
    const { wiring } = campaign.hook;
    if (wiring?.handler.type !== 'command') return;
    const spaced = await breakIn({ spacedPath: true }, campaign, unquotedFolder(wiring) ? 'shown' : 'likely');
    if (spaced) yield { ...inSpacedPath(wiring), ...spaced };
    for (const find of [pathSplitAtSpaces, rootTakenForWorktree]) {
      const found = await find(campaign);
      if (found) yield found;
    }
    yield* checkoutInScript(campaign);
    if (startsAtRoot(wiring)) return;
    const file = relativeFile(campaign);
    const moved = await breakIn(
      { cwd: 'subfolder' },
      campaign,
      relativeScript(wiring) ? 'shown' : file ? 'likely' : 'none',
    );
    const found = moved ? { ...fromSubfolder(wiring, file), ...moved } : await folderTakenForRoot(campaign);
    if (found) yield found;
  },
};

/** A helper or rule file in a folder, which the script names by its path from the project's root. */
function relativeFile({ hook: { script, wiring }, project }: Campaign): string | undefined {
  if (!script || !wiring) return undefined;
  const words = new Set(script.source.split(/[\s'"=<();]+/).map((word) => word.replace(/^\.\//, '')));
  const names = relatedFiles(script, project).map(({ path }) => relative(wiring.projectDir, path));
  return names.find((name) => name.includes('/') && words.has(name));
}

function inOneCheckout({ place }: Wiring, { folder, handler }: Checkout): Diagnostic {
  return {
    cause: 'checkout',
    message: `These shared settings name one person's checkout, ${folder}. In every other clone the hook does not start.`,
    fix: `Start from the project's variable: ${[handler.command, ...(handler.args ?? [])].join(' ')}`,
    place,
  };
}

function inOneHome(program: string, { wiring, script }: Hook): Diagnostic | undefined {
  const isWired = [wiring?.handler.command, ...(wiring?.handler.args ?? [])].some((word) => word?.includes(program));
  const isWritten = isWired || script?.source.includes(program);
  if (!wiring || !isShared(wiring) || !isWritten || !/^\/(Users|home)\/(?!linuxbrew\/)/.test(program)) return undefined;
  return {
    cause: 'home',
    message: `The hook starts ${program}, which lies in one person's home folder. For everyone else it is not there.`,
    fix: program.includes('/bin/')
      ? `Call it as ${basename(program)}, which is looked up on PATH.`
      : 'Move it into the project, or wire it in .claude/settings.local.json.',
    place: isWired ? wiring.place : undefined,
    names: program,
  };
}

function inSpacedPath(wiring: Wiring | undefined): Diagnostic {
  const folder = wiring && unquotedFolder(wiring);
  const owner = folder?.includes('PLUGIN') ? 'plugin' : 'project';
  return {
    cause: 'space',
    message: `Where the path of the ${owner} has a space, ${folder ? `the shell splits ${folder} and ` : ''}the hook breaks.`,
    fix: folder ? `Put it in double quotes: "${folder}".` : 'Quote each variable that holds a path.',
    place: folder ? wiring?.place : undefined,
    names: /^[^"]*\$\{?(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|0)/,
  };
}

function fromSubfolder(wiring: Wiring, namedFile?: string): Diagnostic {
  const start = 'Once the agent has changed to a subfolder, the hook starts there';
  if (!relativeScript(wiring)) {
    const message = `${start} and does not find ${namedFile ?? 'its files'}.`;
    return {
      cause: 'subfolder',
      message,
      fix: 'Build its paths from CLAUDE_PROJECT_DIR.',
      names: namedFile,
    };
  }
  const anchor = wiring.in.kind === 'plugin' ? 'CLAUDE_PLUGIN_ROOT' : 'CLAUDE_PROJECT_DIR';
  const hasShell = !wiring.handler.args && wiring.in.kind !== 'plugin';
  return {
    cause: 'subfolder',
    message: `${start}, and the relative path of its script leads nowhere.`,
    fix: hasShell ? `Start the command with: cd "$${anchor}" &&` : `Start the path with \${${anchor}}/.`,
    place: wiring.place,
  };
}
