import { basename, dirname, join } from 'node:path';
import { hasScriptExtension } from '../../discover/scripts/language.ts';
import type { Hook, Project, Wiring } from '../../discover/types.ts';
import type { Unrunnable } from '../../exec/types.ts';
import { isUnbuilt } from '../../exec/unrunnable.ts';
import { projectRelative } from '../../inputs/paths.ts';
import { PROJECT } from '../../sandbox/types.ts';
import { distinct } from '../../support/lists.ts';
import { isFile } from '../../support/system/stat.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { activeHooks, isShared } from './active.ts';
import { whyNotHeld } from './not-held.ts';
import { crlf, noRunBit, startFault } from './start-faults.ts';

export const cannotStart: Rule = {
  id: 'wiring/cannot-start',
  severity: 'error',
  summary:
    'The hook cannot start: its script or a part of it is missing, or it has no run bit or has Windows line ends.',
  about: `A hook that cannot start is mostly passed over in silence, so a guard guards nothing. Under \`python3\`, \`uv\` or
\`sh\` a missing script exits 2 instead, and the client refuses every call.

A command that is empty or not valid shell counts too, and so does a script that needs a \`#!\` line and has none.
So does a module, sourced file or shell function of the project's own that is gone. A script that lacks only its run bit or
plain line ends is then checked as if it had them.

In shared settings, a file that git ignores is a warning, and so is a batch file for Windows. One in a submodule that is not
checked out is a note.

A script that the command first tests for does not count. One that a build would make, or that lies outside the project,
is reported as \`wiring/not-run\`.`,
  example: {
    fires: {
      wire: { event: 'SessionStart', handler: { command: 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/hooks"' } },
      script: '#!/bin/sh\necho "Run the tests with make check."\n',
    },
    mended: { wire: { event: 'SessionStart', handler: { command: 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/hook"' } } },
  },
  inspect(project: Project): Iterable<Diagnostic> {
    const faults = activeHooks(project).flatMap((hook) => {
      const fault = startFault(hook.wiring, project.root);
      const path = fault?.cause === 'missing-script' ? hook.wiring.missingScript : undefined;
      return fault ? [{ ...unlessNotHeld(fault, path, hook, project), hook }] : [];
    });
    return distinct(faults, ({ place, cause }) => JSON.stringify([place, cause]));
  },
  checkUnrunnable(unrunnable: Unrunnable, hook: Hook, project: Project): Diagnostic | undefined {
    const fault = faultBehind(unrunnable, hook);
    return fault && unlessNotHeld(fault, missingPath(unrunnable, hook), hook, project);
  },
};

/** Python names a module, and looks for it beside the script. */
function missingPath({ kind, name }: Unrunnable, { script }: Hook): string | undefined {
  if (!name || !kind.startsWith('missing')) return undefined;
  const isModule = script?.language === 'python' && !name.includes('/');
  return isModule ? join(dirname(script.file), `${name.replaceAll('.', '/')}.py`) : projectRelative(name);
}

/** A file that git keeps out of a clone is no mistake in the hook, which may start for its author. */
function unlessNotHeld(fault: Diagnostic, path: string | undefined, { wiring }: Hook, { root }: Project): Diagnostic {
  const why = path && whyNotHeld(path, root);
  if (why === 'submodule') {
    const message = `${path} belongs to a submodule that is not checked out, so the hook does not start here.`;
    return { ...fault, severity: 'note', message, fix: 'Run `git submodule update --init`.' };
  }
  if (!why || !wiring || !isShared(wiring)) return fault;
  return {
    ...fault,
    severity: 'warning',
    message: `These shared settings need ${path}, which git ignores. In a fresh clone the hook does not start.`,
    fix: 'Commit the file, test for it first, or move the handler to .claude/settings.local.json.',
  };
}

/** The fault of the project that an unrunnable shows, if it is one and not a lack of this machine. */
export function faultBehind({ kind, name, output }: Unrunnable, { script, wiring }: Hook): Diagnostic | undefined {
  const file = name?.replace(`${PROJECT}/`, '') ?? script?.file ?? 'The script';
  if (kind === 'missing-part') {
    const message = `The hook needs ${file}, which is part of the project and is gone. So it does not do its work.`;
    return {
      cause: `${kind} ${file}`,
      message,
      fix: 'Bring it back, or call it by its new name.',
      names: basename(file),
      output,
    };
  }
  if (kind === 'no-run-bit') return { ...noRunBit({ file }), output };
  if (kind === 'crlf') return { ...crlf({ file }), output };
  // A shell says the same of a script whose interpreter is missing.
  if (kind === 'missing-script' && wiring && !/^[/@]/.test(file) && !isUnbuilt(file) && !isStarted(file, wiring)) {
    return { cause: kind, message: `${file} does not exist.`, fix: 'Add the script, or correct the path.', output };
  }
  if (kind !== 'missing-program' || !wiring?.programs.includes(file) || !hasScriptExtension(file)) return undefined;
  const meant = [file, `.claude/hooks/${file}`].find((path) => isFile(join(wiring.projectDir, path)));
  if (!meant) return undefined;
  return {
    cause: 'bare-name',
    place: wiring.place,
    message: `A name without a slash is looked up on PATH, and ${file} is not there.`,
    fix: `Did you mean "$CLAUDE_PROJECT_DIR"/${meant}?`,
    output,
  };
}

function isStarted(file: string, { started }: Wiring): boolean {
  return started.some(({ script }) => basename(script.path) === basename(file));
}
