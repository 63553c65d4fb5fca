import { homedir } from 'node:os';
import { isClosed } from '../discover/scripts/closed.ts';
import { findOutside, scriptsOf } from '../discover/scripts/outside.ts';
import type { Project } from '../discover/types.ts';
import { isCode, relatedFiles } from '../discover/uses/related.ts';
import { openSandbox } from '../sandbox/open.ts';
import { isLarge } from '../sandbox/plan/large-folders.ts';
import { holdsMoreThanTools, isSystems, pathFolders } from '../sandbox/plan/toolchains.ts';
import type { Sandbox, SandboxOptions } from '../sandbox/types.ts';
import { claudeFolders, configFolder } from '../support/system/claude-folders.ts';
import { isWithin } from '../support/system/paths.ts';
import { realPath } from '../support/system/stat.ts';
import { pastPythonShim } from './python-shim.ts';

type Options = Pick<SandboxOptions, 'jobs' | 'backend' | 'show'>;

/** Opens the project's sandbox for `use`. It is closed afterwards, and at once when the run is interrupted. */
export async function withSandbox<T>(
  project: Project,
  { signal, ...options }: Options & { signal?: AbortSignal },
  use: (sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const sandbox = await sandboxFor(project, options);
  signal?.addEventListener('abort', sandbox.close);
  try {
    return await use(sandbox);
  } finally {
    signal?.removeEventListener('abort', sandbox.close);
    await sandbox.close();
  }
}

/** A sandbox that shows the project, and the folders of hooks that lie outside it. */
export async function sandboxFor(project: Project, { jobs, backend, show = [] }: Options = {}): Promise<Sandbox> {
  const { root, claudeHome, borrowed = [] } = project;
  const { hookFolders, readOnly, links } = beyond(project);
  const sandbox = await openSandbox({
    ...{ root, claudeHome, jobs, backend, hookFolders, links },
    show: [...readOnly, ...borrowed, ...show],
    sources: () => sourcesOf(project),
  });
  return pastPythonShim(sandbox, project);
}

/** What hooks see beside the project. */
function beyond(project: Project): { hookFolders: string[]; readOnly: string[]; links: Record<string, string> } {
  const { root, claudeHome, hooks } = project;
  const home = realPath(homedir());
  const isUsers = claudeHome === realPath(configFolder(home));
  const { folders, files, links } = findOutside(project, (target) => !isClosed(target, { root, home, user: isUsers }));
  const pluginRoots = hooks.flatMap(({ wiring }) => (wiring?.in.pluginRoot ? realPath(wiring.in.pluginRoot) : []));
  // A copy leaves out what is private in the user's set-up. Other folders may be too large to copy.
  const mustCopy = (path: string): boolean =>
    pluginRoots.includes(path) ||
    claudeFolders(home).some((folder) => isWithin(folder, path) || isWithin(path, folder));
  const isTooMuch = (path: string): boolean => isSystems(path) || pathFolders().includes(path) || isLarge(path);
  const hookFolders = new Set<string>();
  const readOnly = new Set(files);
  for (const { path, file } of folders) {
    if (holdsMoreThanTools(path, home) || isWithin(root, path)) {
      // A script that lies in HOME itself, say, is shown alone.
      if (file) readOnly.add(file);
    } else if (!hookFolders.has(path) && !readOnly.has(path)) {
      (mustCopy(path) || !isTooMuch(path) ? hookFolders : readOnly).add(path);
    }
  }
  if (isUsers && claudeHome !== configFolder(home)) links[configFolder(home)] = claudeHome;
  return { hookFolders: [...hookFolders], readOnly: [...readOnly], links };
}

function sourcesOf(project: Project): { path?: string; source: string }[] {
  const scripts = scriptsOf(project).flatMap((script) => [script, ...relatedFiles(script, project).filter(isCode)]);
  const commands = project.hooks.flatMap(({ wiring }) =>
    [wiring?.handler.command ?? [], wiring?.handler.args ?? []].flat(),
  );
  return [...scripts, ...commands.map((source) => ({ source }))];
}
