import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { attempt, readText } from '../support/system/read.ts';
import { isFile, isFolder } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { walkFolder } from './files.ts';
import { hasScriptExtension } from './scripts/language.ts';
import type { Project } from './types.ts';

/** Throws unless the project has a hook or a wiring file. */
export function refuseEmpty({ hooks, wiringFiles, problems, skipped }: Project, paths: string[]): void {
  if (hooks.length + wiringFiles.length > 0) return;
  const lines = [
    `No hooks in ${paths.join(', ') || 'this project'}: no script has a "# CLAUDE_HOOK_SELFTEST" line, and no settings file, plugin or skill wires one.`,
    ...problems.map(({ file, cause }) => `${file}: ${cause}`),
    ...skipped.slice(0, 3).map(skippedLine),
  ];
  throw new UserError(lines.join('\n'));
}

/** Throws if there is no hook while scripts lie in the hooks folder: their wiring is lost, and a pass would hide that. */
export function refuseIdleScripts(project: Project, paths: string[], ignores: (file: string) => boolean): void {
  const { root, hooks, wiringFiles } = project;
  // A fault of a wiring file is reported as a finding, and says more.
  if (paths.length > 0 || hooks.length > 0 || wiringFiles.some(({ faults }) => faults.length > 0)) return;
  const folder = join(root, root === project.claudeHome ? 'hooks' : '.claude/hooks');
  const files = isFolder(folder) ? walkFolder(folder, { home: homedir(), user: false, problems: [] }) : [];
  const [script] = files
    .filter(isScript)
    .map((path) => relative(root, path))
    .filter((file) => !ignores(file))
    .sort();
  if (script === undefined) return;
  throw new UserError(
    `No hooks in this project: nothing wires ${script}, so the client never runs it. Wire it in .claude/settings.json, or list it under "ignore" in hook-selftests.json. To check it as it is, name it.`,
  );
}

function isScript(path: string): boolean {
  if (!isFile(path)) return false;
  return hasScriptExtension(path) || Boolean(attempt([], () => readText(path))?.match(/^\uFEFF?#!/));
}

export function skippedLine(folder: string): string {
  return `${folder} looks like a fixture or a template. Name it to have it checked.`;
}
