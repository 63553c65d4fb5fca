import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { filesOf } from '../discover/select.ts';
import type { Project } from '../discover/types.ts';
import { openSandbox } from '../sandbox/open.ts';
import type { Sandbox, SandboxOptions } from '../sandbox/types.ts';
import { isWithin } from '../support/system/paths.ts';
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
export async function sandboxFor(project: Project, options: Options = {}): Promise<Sandbox> {
  const { root, claudeHome } = project;
  const isShown = (path: string): boolean =>
    isWithin(path, root) || (claudeHome !== undefined && isWithin(path, claudeHome));
  const outside = project.hooks.flatMap((hook) =>
    filesOf(hook).filter((path) => path !== hook.wiring?.in.path && !isShown(path)),
  );
  // A script that lies in HOME itself is shown alone.
  const folders = outside.map((path) => (isWithin(homedir(), dirname(path)) ? path : dirname(path)));
  const show = [...new Set([...folders, ...(project.borrowed ?? []), ...(options.show ?? [])])];
  return pastPythonShim(
    await openSandbox({ root, claudeHome, jobs: options.jobs, backend: options.backend, show }),
    project,
  );
}
