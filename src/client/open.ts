import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { packageFile } from '../package-files.ts';
import { openSandbox } from '../sandbox/open.ts';
import type { Launch, Sandbox, SandboxOptions } from '../sandbox/types.ts';
import { UserError } from '../user-error.ts';
import type { Play, Recording } from './types.ts';

/** A real Claude Code binary, in a sandbox of its own and with a mock for a model. */
export interface Client {
  version: string;
  play(play: Play, launch?: Pick<Launch, 'scene' | 'env' | 'pathFolders'>): Promise<Recording>;
  close(): Promise<void>;
}

const TIMEOUT_MS = 120_000;

export async function openClient(path: string, options: SandboxOptions): Promise<Client> {
  const binary = findBinary(path);
  const sandbox = await openSandbox({ ...options, show: [binary] });
  try {
    if (sandbox.backend !== 'bubblewrap' && sandbox.backend !== 'unshare') {
      throw new UserError(
        '--client needs the Linux sandbox, which gives the client a network with only the mock on it.',
      );
    }
    const play: Client['play'] = (session, launch) => record(sandbox, binary, session, launch);
    return { version: await prove(play, path), play, close: sandbox.close };
  } catch (error) {
    await sandbox.close();
    throw error;
  }
}

function findBinary(path: string): string {
  try {
    accessSync(path, constants.X_OK);
    if (statSync(path).isFile()) return realpathSync(path);
  } catch {
    // Whatever the cause, the mend is the same.
  }
  throw new UserError(`--client: ${path} is not a program. Give the path of a Claude Code binary.`);
}

async function record(sandbox: Sandbox, binary: string, play: Play, launch: Partial<Launch> = {}): Promise<Recording> {
  const argv = [process.execPath, packageFile('dist/programs/driver.cjs'), binary];
  const run = await sandbox.run({ ...launch, argv, stdin: JSON.stringify(play), timeoutMs: TIMEOUT_MS });
  if (run.exitCode === 0 && !run.timedOut && !run.mishap) return JSON.parse(run.stdout);
  return { takes: [], payloads: [], stderr: run.timedOut ? 'it ran out of time' : (run.mishap ?? run.stderr) };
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
