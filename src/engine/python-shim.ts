import { dirname } from 'node:path';
import type { Project } from '../discover/types.ts';
import { findProgram } from '../sandbox/toolchains.ts';
import type { Run, Sandbox } from '../sandbox/types.ts';

const WHICH_PYTHON = ['python3', '-S', '-c', 'import sys; print(sys.executable)'];

/**
 * A shim of pyenv or asdf takes several times as long to choose a Python as Python takes to start. It is asked once,
 * and its choice is put on PATH, as the shim itself would do.
 */
export function pastPythonShim(sandbox: Sandbox, { hooks }: Project): Sandbox {
  const usesPython = hooks.some(({ script, wiring }) =>
    `${wiring?.handler.command} ${script?.source}`.includes('python'),
  );
  if (!usesPython || !findProgram('python3')[0]?.includes('/shims/')) return sandbox;
  let folders: Promise<string[]> | undefined;
  const direct =
    (run: Run): Run =>
    async (launch) => {
      folders ??= run({ argv: WHICH_PYTHON, timeoutMs: 20_000 }).then(({ stdout }) =>
        /\/(versions|installs)\//.test(stdout) ? [dirname(stdout.trim())] : [],
      );
      return run({ ...launch, pathFolders: [...(launch.pathFolders ?? []), ...(await folders)] });
    };
  // The question is asked with a worker in hand, so that no series can wait for it while holding the last one.
  const series: Sandbox['series'] = (play) => sandbox.series((run) => play(direct(run)));
  return { ...sandbox, series, run: (launch) => series((run) => run(launch)) };
}
