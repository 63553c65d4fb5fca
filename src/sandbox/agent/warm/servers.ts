import { spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { killGroup } from '../../../support/system/processes.ts';
import { writeFiles } from '../../files.ts';
import type { WarmStart } from '../../types.ts';
import type { Command } from '../start.ts';
import type { Outcome } from '../supervise.ts';
import type { World } from '../world.ts';
import { CONTROL_DESCRIPTOR, type WarmReply, type WarmRequest } from './protocol.ts';

const MOST_SERVERS = 8;
/** A run that takes longer gains nothing from being warm. */
const LONGEST_RUN_MS = 1000;
const LONGEST_START_MS = 10_000;

interface Server {
  leader: number | undefined;
  /** Undefined once it has died, hung or said something else. */
  ask(request: WarmRequest | undefined, timeoutMs: number): Promise<WarmReply | undefined>;
}

/** The interpreters that are kept up in one sandbox, one for each hook. */
export class WarmServers {
  readonly #servers = new Map<string, Server>();
  #count = 0;

  constructor(private readonly world: World) {}

  /** Undefined where the hook must be started cold after all. */
  async run(warm: WarmStart, command: Command, fill: (text: string) => string): Promise<Outcome | undefined> {
    const key = command.argv.join('\0') + command.env.CLAUDE_PROJECT_DIR;
    const known = this.#servers.get(key);
    // A server lives in a session of its own, so it ends with any clearing after a hook.
    const server = known && killGroup(known.leader, 0) ? known : await this.#start(warm, command, fill);
    this.#servers.delete(key);
    const began = performance.now();
    const reply = await server?.ask({ stdin: command.stdin ?? '', cwd: command.cwd }, LONGEST_RUN_MS);
    const { processes } = this.world;
    if (!server || !reply || processes.anyLeft(undefined)) {
      killGroup(server?.leader);
      processes.killAll(undefined);
      return undefined;
    }
    this.#servers.set(key, server);
    return { ...reply, timedOut: false, ms: performance.now() - began, warm: true };
  }

  stop(): void {
    for (const { leader } of this.#servers.values()) killGroup(leader);
  }

  async #start(warm: WarmStart, command: Command, fill: (text: string) => string): Promise<Server | undefined> {
    const [[oldestKey = '', oldest] = []] = this.#servers;
    if (this.#servers.size >= MOST_SERVERS && this.#servers.delete(oldestKey)) killGroup(oldest?.leader);
    const server = connect(this.#commandFor(warm, command, fill));
    const isUp = await server.ask(undefined, LONGEST_START_MS);
    this.world.processes.spareAll();
    if (!isUp) killGroup(server.leader);
    return isUp && server;
  }

  #commandFor(warm: WarmStart, command: Command, fill: (text: string) => string): Command {
    const { tools, processes } = this.world;
    const script = realpathSync(fill(warm.script));
    if (warm.language === 'python') return { ...command, env: { ...command.env, HOOK_TRACE_WARM: script } };
    const bundle = `warm/${this.#count++}.js`;
    writeFiles(tools.own, { [bundle]: fill(warm.bundle) });
    const program = join(dirname(process.argv[1] ?? ''), 'node-server.cjs');
    return {
      ...command,
      argv: [...processes.prefix, 'node', '--max-semi-space-size=2', program, join(tools.path, bundle), script],
    };
  }
}

function connect({ argv: [program = '', ...args], cwd, env }: Command): Server {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const control = child.on('error', () => {}).stdio[CONTROL_DESCRIPTOR] as Socket;
  let answer = (_line?: string): void => {};
  createInterface({ input: control })
    .on('line', (line) => answer(line))
    .on('close', () => answer())
    .on('error', () => answer());
  const ask: Server['ask'] = (request, timeoutMs) =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, timeoutMs, undefined);
      answer = (line) => {
        clearTimeout(timer);
        resolve(line === undefined ? undefined : parseReply(line));
      };
      if (request) control.write(`${JSON.stringify(request)}\n`);
    });
  return { leader: child.pid, ask };
}

function parseReply(line: string): WarmReply | undefined {
  try {
    const { exitCode, stdout = '', stderr = '' } = JSON.parse(line);
    return { exitCode: Number(exitCode), stdout: String(stdout), stderr: String(stderr) };
  } catch {
    return undefined;
  }
}
