import { homedir } from 'node:os';
import { join } from 'node:path';
import { displayName } from '../support/system/paths.ts';
import { attempt, readText } from '../support/system/read.ts';
import { isFile, isFolder } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { walkFolder } from './files.ts';
import { hasScriptExtension } from './scripts/language.ts';
import type { Project } from './types.ts';

const HAS_HOOKS_FOLDER = /^(.*\/(?:\.|dot_)?claude)\/(?:settings\.json$|hooks\/)|^(.*)\/hooks\/hooks\.json$/;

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

/** The hooks folders that belong to these files: of a project, a dotfiles folder or a plugin. */
export function hooksFoldersOf(paths: string[]): string[] {
  const owners = paths.flatMap((path) => HAS_HOOKS_FOLDER.exec(path)?.slice(1).filter(Boolean) ?? []);
  return [...new Set(owners)].map((owner) => join(owner, 'hooks'));
}

/** Throws if there is no hook while scripts lie in a hooks folder: their wiring is lost, and a pass would hide that. */
export function refuseIdleScripts(project: Project, folders: string[], ignores: (file: string) => boolean): void {
  const { root, hooks, wiringFiles } = project;
  // A fault that voids the wiring is reported as an error, and says more.
  const isVoided = wiringFiles.some(({ faults }) => faults.some(({ voids }) => voids !== 'nothing'));
  if (hooks.length > 0 || isVoided) return;
  const home = homedir();
  const files = folders.filter(isFolder).flatMap((folder) => walkFolder(folder, { home, user: false, problems: [] }));
  const [script] = files
    .filter(isScript)
    .map((path) => displayName(path, root, home))
    .filter((file) => !ignores(file))
    .sort();
  if (script === undefined) return;
  const lines = [
    `No hooks in this project: nothing wires ${script}, so the client never runs it. Wire it, or list it under "ignore" in hook-selftests.json. To check it as it is, name it.`,
    ...wiringFiles.flatMap(({ faults }) => faults.map(({ place, cause }) => `${place.file}:${place.line}: ${cause}`)),
  ];
  throw new UserError(lines.join('\n'));
}

export function isScript(path: string): boolean {
  if (!isFile(path)) return false;
  return hasScriptExtension(path) || Boolean(attempt([], () => readText(path))?.match(/^\uFEFF?#!/));
}

export function skippedLine(folder: string): string {
  return `${folder} looks like a fixture or a template. Name it to have it checked.`;
}
