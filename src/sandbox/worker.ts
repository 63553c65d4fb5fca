import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { sumBy } from 'es-toolkit';
import { packageFile } from '../package-files.ts';
import { killGroup, timerMs } from '../support/system/processes.ts';
import { BACKENDS } from './backends/backends.ts';
import type { Plan, Reply, Request, RunRequest } from './messages.ts';
import type { Execution } from './types.ts';

/** How long an agent may take beyond the hook's own limit: a copy of a large project can be slow. */
const PATIENCE_MS = { overlay: 20_000, copy: 300_000 };

/** One long-lived sandbox, which runs one launch at a time and is started again when it dies. */
export class Worker {
  #agent?: { process: ChildProcess; ended: Promise<string> };
  #starting?: Promise<void>;
  #closed = false;

  constructor(
    private readonly plan: Omit<Plan, 'folder'>,
    private readonly scratch: string,
  ) {}

  async start(): Promise<void> {
    if (this.#closed) throw new Error('The sandbox is closed.');
    if (!this.#agent) this.#starting = this.#start();
    await this.#starting;
  }

  async #start(): Promise<void> {
    const plan = { ...this.plan, folder: mkdtempSync(`${this.scratch}/job-`) };
    const agent = [process.execPath, '--max-semi-space-size=2', packageFile('dist/programs/agent.cjs')];
    const [program = '', ...args] = [...BACKENDS[plan.backend].prefix(plan), ...agent];
    // A session of its own keeps the terminal, and its Ctrl-C, away from it.
    const child = spawn(program, args, {
      cwd: '/',
      env: { PATH: `${plan.env.PATH}:/usr/sbin:/usr/bin:/sbin:/bin` },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      detached: true,
    });
    this.#agent = { process: child, ended: lastWords(child) };
    const reply = await this.#ask({ plan }, 0);
    if ('failure' in reply) throw new Error(reply.failure);
  }

  async run(request: RunRequest): Promise<Execution[]> {
    await this.start();
    const { launches } = request;
    const started = performance.now();
    const reply = await this.#ask(
      request,
      sumBy(launches, ({ timeoutMs }) => timeoutMs),
    );
    if ('executions' in reply) return reply.executions;
    if (this.#closed) throw new Error('The sandbox is closed.');
    if (launches.length > 1) {
      // Only the launch that did it is to be blamed.
      const executions: Execution[] = [];
      for (const launch of launches) executions.push(...(await this.run({ ...request, launches: [launch] })));
      return executions;
    }
    const ms = performance.now() - started;
    const stderr = 'failure' in reply ? reply.failure : '';
    return [
      { exitCode: 1, stdout: '', stderr, timedOut: false, ms, written: [], calls: [], stoppedBy: 'sandbox-died' },
    ];
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#stop();
  }

  async #ask(request: Request, timeoutMs: number): Promise<Reply> {
    if (!this.#agent) return { failure: 'it has ended' };
    const { process: child, ended } = this.#agent;
    const reply = await new Promise<Reply>((resolve) => {
      const settle = (outcome: Reply): void => {
        clearTimeout(timer);
        child.off('message', settle).off('close', onClose);
        resolve(outcome);
      };
      const onClose = (): void => void ended.then((failure) => settle({ failure }));
      const limit = timerMs(timeoutMs + PATIENCE_MS[this.plan.method]);
      const timer = setTimeout(settle, limit, { failure: 'it stopped answering' });
      child.on('message', settle).on('close', onClose);
      if (child.connected) child.send(request, () => {});
      else onClose();
    });
    if ('failure' in reply) await this.#stop();
    return reply;
  }

  /** Without a process namespace only the agent knows what the hook started, so it gets a moment to end that. */
  async #stop(): Promise<void> {
    if (!this.#agent) return;
    const { process: child, ended } = this.#agent;
    this.#agent = undefined;
    const isAlive = (): boolean => child.exitCode === null && child.signalCode === null;
    if (isAlive()) killGroup(child.pid, this.plan.method === 'copy' ? 'SIGTERM' : 'SIGKILL');
    const timer = setTimeout(() => isAlive() && killGroup(child.pid), 2000);
    await ended;
    clearTimeout(timer);
  }
}

/** Resolves when the agent has ended, with the reason that it gave. */
function lastWords(child: ChildProcess): Promise<string> {
  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-2000);
  });
  return new Promise((resolve) => {
    child.on('error', (error: NodeJS.ErrnoException) =>
      resolve(error.code === 'ENOENT' ? 'not installed' : error.message),
    );
    child.on('close', (code, signal) => resolve(stderr.trim() || `it ended with ${signal ?? `exit ${code}`}`));
  });
}
