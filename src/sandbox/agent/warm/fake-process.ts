import { Console } from 'node:console';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Readable, Writable } from 'node:stream';
import { wrap } from '../wrap.ts';
import type { WarmReply } from './protocol.ts';

/** Thrown by `process.exit`, to unwind the hook. */
const EXIT = Symbol('exit');

/** Takes over this process's stdio, exit and timers, so that one run of a hook leaves nothing for the next. */
export class FakeProcess {
  #input = Buffer.alloc(0);
  #stdin?: Readable;
  #output = ['', '', ''];
  #exitCode?: number;
  #timers: NodeJS.Timeout[] = [];

  constructor(private readonly onExit: () => void) {
    const [stdout, stderr] = [this.#writable(1), this.#writable(2)];
    Object.defineProperties(process, {
      stdin: { get: () => (this.#stdin ??= this.#readable()) },
      stdout: { value: stdout },
      stderr: { value: stderr },
    });
    globalThis.console = new Console({ stdout, stderr, ignoreErrors: false });
    process.exit = (code) => {
      this.#finish(Number(code ?? process.exitCode ?? 0));
      throw EXIT;
    };
    process.on('uncaughtException', (error) => {
      this.#print(2, `${error?.stack}\n`);
      this.#finish(1);
    });

    wrap(fs, 'readFileSync', (real, file, options) => {
      if (file !== 0) return real(file, options);
      const encoding = typeof options === 'string' ? options : (options as { encoding?: string })?.encoding;
      return encoding ? this.#take().toString(encoding as BufferEncoding) : this.#take();
    });
    for (const name of ['writeSync', 'writeFileSync']) {
      wrap(fs, name, (real, file, data, ...rest) =>
        file === 1 || file === 2 ? this.#print(file, data) : real(file, data, ...rest),
      );
    }
    for (const name of ['setTimeout', 'setInterval']) {
      wrap(globalThis, name, (real, ...args) => this.#timers[this.#timers.push(real(...args) as NodeJS.Timeout) - 1]);
    }
    syncBuiltinESMExports();
  }

  begin(stdin: string): void {
    this.#input = Buffer.from(stdin);
    this.#stdin = undefined;
    this.#output = ['', '', ''];
    this.#exitCode = undefined;
    process.exitCode = undefined;
    // A listener of the hook's would outlive its run, and could keep ours from ending it.
    process.on = process.once = (() => process) as typeof process.on;
  }

  end(): WarmReply {
    const [, stdout = '', stderr = ''] = this.#output;
    this.#finish(Number(process.exitCode ?? 0));
    return { exitCode: this.#exitCode ?? 0, stdout, stderr };
  }

  #finish(exitCode: number): void {
    this.#exitCode ??= exitCode;
    this.onExit();
    this.#stdin?.destroy();
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
  }

  #take(): Buffer {
    const input = this.#input;
    this.#input = Buffer.alloc(0);
    return input;
  }

  /** A hook that catches the exit goes on for a moment, but is no longer heard. */
  #print(descriptor: number, data: unknown): number {
    if (this.#exitCode === undefined) this.#output[descriptor] += String(data);
    return Buffer.byteLength(String(data));
  }

  #readable(): Readable {
    const take = (): Buffer => this.#take();
    const stream = new Readable({
      read() {
        this.push(take());
        this.push(null);
      },
    });
    return Object.assign(stream, { fd: 0 });
  }

  #writable(fd: number): Writable {
    const write = (data: unknown, ...rest: unknown[]): boolean => {
      this.#print(fd, data);
      const done = rest.at(-1);
      if (typeof done === 'function') process.nextTick(done);
      return true;
    };
    return Object.assign(new Writable(), { fd, write });
  }
}
