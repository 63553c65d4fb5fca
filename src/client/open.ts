import { constants } from 'node:fs';
import type { Project } from '../discover/types.ts';
import { withSandbox } from '../exec/sandbox.ts';
import { packageFile } from '../package-files.ts';
import type { Backend, Launch, Sandbox } from '../sandbox/types.ts';
import { isAccessible, isFile, realPath } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import type { Play, Recording } from './types.ts';

/** A real Claude Code binary, in a sandbox of its own and with a mock for a model. */
export interface Client {
  version: string;
  play(play: Play, launch?: Pick<Launch, 'scene' | 'env' | 'pathFolders' | 'project'>): Promise<Recording>;
}

const TIMEOUT_MS = 120_000;

/** Opens the client for `use`. */
export async function withClient<T>(
  path: string,
  project: Project,
  { backend, signal }: { backend?: Backend; signal?: AbortSignal },
  use: (client: Client) => Promise<T>,
): Promise<T> {
  const binary = findBinary(path);
  return withSandbox(project, { backend, signal, show: [binary] }, async (sandbox) => {
    if (sandbox.backend !== 'unshare') {
      throw new UserError(
        '--client needs Linux with user namespaces, to give the client a network with only the mock on it.',
      );
    }
    const play: Client['play'] = (session, launch) => record(sandbox, binary, session, launch);
    return use({ version: await prove(play, path), play });
  });
}

function findBinary(path: string): string {
  if (isFile(path) && isAccessible(path, constants.X_OK)) return realPath(path);
  throw new UserError(`--client: ${path} is not a program. Give the path of a Claude Code binary.`);
}

async function record(sandbox: Sandbox, binary: string, play: Play, launch: Partial<Launch> = {}): Promise<Recording> {
  const argv = [process.execPath, packageFile('dist/programs/driver.cjs'), binary];
  const run = await sandbox.run({ ...launch, argv, stdin: JSON.stringify(play), timeoutMs: TIMEOUT_MS });
  if (run.exitCode === 0 && !run.timedOut && !run.stoppedBy) return JSON.parse(run.stdout);
  return { takes: [], payloads: [], stderr: run.timedOut ? 'it ran out of time' : (run.stoppedBy ?? run.stderr) };
}

/** Makes sure that the binary plays along, and that it runs no command but through the stand-in shell. */
async function prove(play: Client['play'], path: string): Promise<string> {
  const output = 'from the stand-in shell';
  const { takes, stderr } = await play({
    steps: [{ prompt: 'Go on.', turns: [{ name: 'Bash', input: { command: 'true' } }] }],
    args: ['--setting-sources', '', '--allowedTools', 'Bash'],
    shell: { output, exitCode: 0 },
  });
  const version = takes[0]?.messages.find(({ subtype }) => subtype === 'init')?.claude_code_version;
  if (typeof version !== 'string') {
    const [cause] = stderr.trim().split('\n');
    throw new UserError(`--client: ${path} does not answer as Claude Code does${cause ? `: ${cause}` : '.'}`);
  }
  if (!takes[0]?.requests.some(({ texts }) => texts.some((text) => text.includes(output)))) {
    throw new UserError(`--client: Claude Code ${version} does not take a stand-in shell, and would run commands.`);
  }
  return version;
}
