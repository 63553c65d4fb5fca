import { setTimeout as sleep } from 'node:timers/promises';
import { killGroup } from '../../../support/system/processes.ts';
import type { WarmStart } from '../../types.ts';
import type { Command } from '../start.ts';
import type { Outcome } from '../supervise.ts';
import type { Processes, World } from '../world.ts';
import { startInterpreter } from './interpreter.ts';
import type { Server } from './server.ts';
import { startShell } from './shell.ts';

const MOST_SERVERS = 12;
/** A run that takes longer gains nothing from being warm. */
const LONGEST_RUN_MS = 1500;
const LONGEST_START_MS = 10_000;

/** The programs that are kept up in one sandbox: an interpreter for each hook, and one shell for all shell hooks. */
export class WarmServers {
  readonly #servers = new Map<string, Server>();

  constructor(private readonly world: World) {}

  /** Undefined where the hook must be started cold after all. */
  async run(
    warm: WarmStart,
    command: Command,
    fill: (text: string) => string,
    isTraced: boolean,
  ): Promise<Outcome | undefined> {
    const { argv, env } = command;
    const key = warm.language === 'shell' ? '' : [...argv, env.CLAUDE_PROJECT_DIR, env.PATH].join('\0');
    const known = this.#servers.get(key);
    this.#servers.delete(key);
    // A server lives in a session of its own, so it ends with any clearing after a hook.
    const server = known && killGroup(known.leader, 0) ? known : await this.#start(warm, command, fill);
    if (server !== known) known?.stop();
    const began = performance.now();
    const reply = await server?.run(command, isTraced, LONGEST_RUN_MS);
    const ms = performance.now() - began;
    const { processes } = this.world;
    if (!server || !reply || !(await areAllGone(processes))) {
      server?.stop();
      processes.killAll(undefined);
      return undefined;
    }
    this.#servers.set(key, server);
    return { ...reply, timedOut: false, ms, warm: true };
  }

  stop(): void {
    for (const server of this.#servers.values()) server.stop();
  }

  async #start(warm: WarmStart, command: Command, fill: (text: string) => string): Promise<Server | undefined> {
    const { world } = this;
    const [[oldestKey = '', oldest] = []] = this.#servers;
    if (this.#servers.size >= MOST_SERVERS && this.#servers.delete(oldestKey)) oldest?.stop();
    const server = warm.language === 'shell' ? startShell(world) : startInterpreter(warm, command, fill, world);
    const isUp = await server.isUp(LONGEST_START_MS);
    world.processes.spareAll();
    if (!isUp) server.stop();
    return isUp ? server : undefined;
  }
}

/** The process behind a `<( )` ends a moment after its shell. */
async function areAllGone(processes: Processes): Promise<boolean> {
  for (let ms = 1; processes.anyLeft(undefined); ms *= 2) {
    if (ms > 32) return false;
    await sleep(ms);
  }
  return true;
}
