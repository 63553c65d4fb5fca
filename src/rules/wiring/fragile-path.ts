import { relative } from 'node:path';
import type { Hook, Wiring } from '../../discover/types.ts';
import { relatedFiles } from '../../discover/uses/related.ts';
import type { Unrunnable } from '../../exec/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { breakIn } from './break-in.ts';
import { relativeScript, startsAtRoot, unquotedFolder } from './path-habits.ts';

export const fragilePath: Rule = {
  id: 'wiring/fragile-path',
  severity: 'warning',
  summary: 'The hook breaks where the path of the project has a space, or once the agent has changed to a subfolder.',
  about: `The shell splits an unquoted \`$CLAUDE_PROJECT_DIR\` at spaces, and a hook starts in whichever folder the agent
last changed to, so a relative path finds nothing there. Either way the hook works for its author and is silently
off for someone else.

The hook is run again in both scenes. It counts when it can no longer find a file, or when a refusal is lost for
that reason. A hook whose policy depends on the working directory is sound.`,
  example: {
    fires: {
      wire: { event: 'UserPromptSubmit', handler: { command: 'sh .claude/hooks/hook' } },
      script: '#!/bin/sh\necho "Answer briefly."\n',
    },
    mended: {
      wire: { event: 'UserPromptSubmit', handler: { command: 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/hook"' } },
    },
  },
  checkUnrunnable({ kind, output }: Unrunnable, { wiring }: Hook): Diagnostic | undefined {
    if (kind === 'spaced-path') return { ...inSpacedPath(wiring), output };
    // The hook cannot be run here, but its command string may show the fault all the same.
    if (!wiring || !/^missing-(program|library)|network/.test(kind)) return undefined;
    if (unquotedFolder(wiring)) return inSpacedPath(wiring);
    return !startsAtRoot(wiring) && relativeScript(wiring) ? fromSubfolder(wiring) : undefined;
  },
  async *experiment(campaign: Campaign): AsyncIterable<Diagnostic> {
    const { wiring } = campaign.hook;
    if (wiring?.handler.type !== 'command') return;
    const spaced = await breakIn({ spacedPath: true }, campaign, unquotedFolder(wiring) ? 'shown' : 'likely');
    if (spaced) yield { ...inSpacedPath(wiring), ...spaced };
    if (startsAtRoot(wiring)) return;
    const file = relativeFile(campaign);
    const moved = await breakIn(
      { cwd: 'subfolder' },
      campaign,
      relativeScript(wiring) ? 'shown' : file ? 'likely' : 'none',
    );
    if (moved) yield { ...fromSubfolder(wiring, file), ...moved };
  },
};

/** A helper or rule file in a folder, which the script names by its path from the project's root. */
function relativeFile({ hook: { script, wiring }, project }: Campaign): string | undefined {
  if (!script || !wiring) return undefined;
  const words = new Set(script.source.split(/[\s'"=<();]+/).map((word) => word.replace(/^\.\//, '')));
  const names = relatedFiles(script, project).map(({ path }) => relative(wiring.projectDir, path));
  return names.find((name) => name.includes('/') && words.has(name));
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
