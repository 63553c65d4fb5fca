import { dirname } from 'node:path';
import type { Project } from '../discover/types.ts';
import { findProgram } from '../sandbox/plan/toolchains.ts';
import { withLaunches } from '../sandbox/pool.ts';
import type { Run, Sandbox } from '../sandbox/types.ts';

/** In hex, because the sandbox takes this machine's paths out of all that it passes on. */
const WHICH_PYTHON = ['python3', '-S', '-c', 'import sys; print(sys.executable.encode().hex())'];

/**
 * A shim of pyenv or asdf takes several times as long to choose a Python as Python takes to start. It is asked once,
 * and its choice is put on PATH, as the shim itself would do.
 */
export async function pastPythonShim(sandbox: Sandbox, { hooks }: Project): Promise<Sandbox> {
  const usesPython = hooks.some(({ script, wiring }) =>
    `${wiring?.handler.command} ${script?.source}`.includes('python'),
  );
  if (!usesPython || !findProgram('python3')[0]?.includes('/shims/')) return sandbox;
  const folders = await chosenFolders(sandbox.run);
  return withLaunches(sandbox, (launch) => ({ ...launch, pathFolders: [...(launch.pathFolders ?? []), ...folders] }));
}

/** Nothing where the shim chooses the system's Python, whose folder holds other programs too. */
async function chosenFolders(run: Run): Promise<string[]> {
  const { stdout } = await run({ argv: WHICH_PYTHON, timeoutMs: 20_000 });
  const python = Buffer.from(stdout.trim(), 'hex').toString();
  return /\/(versions|installs)\//.test(python) ? [dirname(python)] : [];
}
