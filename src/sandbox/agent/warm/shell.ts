import { spawn, spawnSync } from 'node:child_process';
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { once } from 'es-toolkit';
import { quote } from '../../../support/shell/quote.ts';
import { killGroup } from '../../../support/system/processes.ts';
import type { Command } from '../start.ts';
import { PROGRAMS, type World } from '../world.ts';
import { serveJq } from './jq.ts';
import { CONTROL_DESCRIPTOR } from './protocol.ts';
import { askerOf, type Server } from './server.ts';

/** `jq.bash` names these two as well. They are far from the numbers that scripts choose. */
const JQ_DESCRIPTOR = 87;
const LOCK_DESCRIPTOR = 88;
const MOST_BYTES = 1024 * 1024;

/**
 * A shell that starts hooks, at a fraction of what a start costs the agent. Each run is still a new bash, which reads
 * the script as it is, and is given a `jq` that is already up.
 */
export function startShell(world: World): Server {
  const { tools, processes } = world;
  const [stdout, stderr] = [unnamed('warm-stdout', 'a+'), unnamed('warm-stderr', 'a+')];
  spawnSync('mkfifo', ['warm-lock']);
  const lock = unnamed('warm-lock', 'r+');
  writeSync(lock, '\n');
  const stdio = Array<'ignore' | 'pipe' | number>(LOCK_DESCRIPTOR + 1).fill('ignore');
  Object.assign(stdio, { 1: stdout, 2: stderr, [CONTROL_DESCRIPTOR]: 'pipe' });
  Object.assign(stdio, { [JQ_DESCRIPTOR]: 'pipe', [LOCK_DESCRIPTOR]: lock });
  const [program = '', ...args] = [...processes.prefix, '/bin/sh', '-c', 'exec /bin/sh <&3'];
  const child = spawn(program, args, { cwd: '/', env: {}, detached: true, stdio }).on('error', () => {});
  const socket = (descriptor: number): Socket => child.stdio[descriptor] as Socket;
  const ask = askerOf('\n', socket(CONTROL_DESCRIPTOR));
  const jq = serveJq(socket(JQ_DESCRIPTOR), processes);

  return {
    leader: child.pid,
    isUp: async (timeoutMs) => (await ask('echo >&3\n', timeoutMs)) !== undefined,
    async run(command, _isTraced, timeoutMs) {
      writeFileSync(join(tools.own, 'stdin'), command.stdin ?? '');
      jq.path = command.env.PATH;
      const line = `(${startOf(command)}) <${quote(join(tools.path, 'stdin'))} 3>&-; echo $? >&3\n`;
      const status = await ask(line, timeoutMs);
      const [out, err] = [take(stdout), take(stderr)];
      return status && out !== undefined && err !== undefined
        ? { exitCode: Number(status), stdout: out, stderr: err }
        : undefined;
    },
    stop: once(() => {
      killGroup(child.pid);
      jq.stop();
      for (const descriptor of [stdout, stderr, lock]) closeSync(descriptor);
    }),
  };
}

function startOf({ argv, cwd, env }: Command): string {
  const withJq = {
    ...env,
    BASH_ENV: join(PROGRAMS, 'jq.bash'),
    HOOK_WARM_NEXT: env.BASH_ENV ?? '',
  };
  const variables = Object.entries(withJq).map(([name, value]) => quote(`${name}=${value}`));
  return `cd ${quote(cwd)} && unset OLDPWD && export ${variables.join(' ')} && exec ${argv.map(quote).join(' ')}`;
}

function unnamed(name: string, flags: string): number {
  const descriptor = openSync(name, flags);
  rmSync(name);
  return descriptor;
}

/** Empties the file. Undefined for a flood, which a cold run will put a name to. */
function take(descriptor: number): string | undefined {
  const { size } = fstatSync(descriptor);
  if (size === 0) return '';
  const buffer = Buffer.alloc(Math.min(size, MOST_BYTES));
  readSync(descriptor, buffer, { position: 0 });
  ftruncateSync(descriptor);
  return size > MOST_BYTES ? undefined : buffer.toString();
}
