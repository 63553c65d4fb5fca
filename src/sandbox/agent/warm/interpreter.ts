import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { killGroup } from '../../../support/system/processes.ts';
import { writeFiles } from '../../files.ts';
import type { WarmStart } from '../../types.ts';
import type { Command } from '../start.ts';
import { PROGRAMS, type World } from '../world.ts';
import { CONTROL_DESCRIPTOR, type WarmReply, type WarmRequest } from './protocol.ts';
import { askerOf, type Server } from './server.ts';

type InterpreterStart = Exclude<WarmStart, { language: 'shell' }>;

/** Python or Node, with one hook loaded. */
export function startInterpreter(
  warm: InterpreterStart,
  command: Command,
  fill: (text: string) => string,
  world: World,
): Server {
  const { argv, cwd, env } = commandFor(warm, command, fill, world);
  const [program = '', ...args] = [...world.processes.prefix, ...argv];
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const ask = askerOf('\n', child.on('error', () => {}).stdio[CONTROL_DESCRIPTOR] as Socket);
  return {
    leader: child.pid,
    isUp: async (timeoutMs) => (await ask('', timeoutMs)) !== undefined,
    async run({ stdin = '', cwd, env: wanted }, isTraced, timeoutMs) {
      const changed = Object.keys({ ...command.env, ...wanted }).filter((name) => command.env[name] !== wanted[name]);
      const env = Object.fromEntries(changed.map((name) => [name, wanted[name] ?? null]));
      const request: WarmRequest = { stdin, cwd, env, isTraced };
      return parseReply(await ask(`${JSON.stringify(request)}\n`, timeoutMs));
    },
    stop: () => void killGroup(child.pid),
  };
}

function commandFor(
  warm: InterpreterStart,
  command: Command,
  fill: (text: string) => string,
  { tools }: World,
): Command {
  const script = realpathSync(fill(warm.script));
  if (warm.language === 'python') return { ...command, env: { ...command.env, HOOK_TRACE_WARM: script } };
  const code = fill(warm.bundle);
  const bundle = `warm/${hash('sha1', code)}.js`;
  writeFiles(tools.own, { [bundle]: code });
  const program = join(PROGRAMS, 'node-server.cjs');
  return { ...command, argv: ['node', '--max-semi-space-size=2', program, join(tools.path, bundle), script] };
}

function parseReply(line = ''): WarmReply | undefined {
  try {
    const { exitCode, stdout = '', stderr = '' } = JSON.parse(line);
    return { exitCode: Number(exitCode), stdout: String(stdout), stderr: String(stderr) };
  } catch {
    return undefined;
  }
}
