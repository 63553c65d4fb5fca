import fs from 'node:fs';

const MOST_RECORDS = 6000;
const MOST_MEMBERS = 200;
const LONGEST_TEXT = 4000;
const { closeSync, openSync, writeSync } = fs;

/** A file and a line. */
export type CodeSite = [string, number];

declare global {
  var __trace: Recorder;
}

/** What instrumented JavaScript calls. Each method that takes a value gives it back unchanged. */
export class Recorder {
  /** The statement that is running. */
  site?: CodeSite;
  /** Set by the last argument of a call, for the built-in function that is about to get it. */
  #armed?: CodeSite;
  // No Set or Map: their methods are watched.
  #seen: Record<string, true> = {};
  #count = 0;
  #operands: unknown[] = [];
  #descriptor?: number;
  #isOver = false;

  constructor(private onFirstLine?: () => void) {}

  /** For an interpreter that runs the hook again and again. */
  begin(): void {
    this.#seen = {};
    this.#count = 0;
    this.#isOver = false;
  }

  end(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    this.#isOver = true;
  }

  record(kind: string, site: CodeSite | undefined, ...details: unknown[]): void {
    if (!site || this.#isOver || this.#count > MOST_RECORDS) return;
    const line = `\x1e${JSON.stringify([kind, ...site, ...details.map(shortened)])}`;
    if (this.#seen[line]) return;
    this.#seen[line] = true;
    this.#count++;
    try {
      this.#descriptor ??= openSync(RECORDS, 'a');
      writeSync(this.#descriptor, line);
    } catch {
      // The hook must not fail on our account.
    }
  }

  line(file: string, line: number, column?: number): void {
    this.onFirstLine?.();
    this.onFirstLine = undefined;
    this.site = [file, line];
    this.record('line', this.site, column);
  }

  caught(file: string, line: number, error: unknown): void {
    if (error instanceof Error) this.record('error', [file, line], `${error.name}: ${error.message.slice(0, 300)}`);
  }

  arm<T>(file: string, line: number, value: T): T {
    this.#armed = [file, line];
    return value;
  }

  /** The site of the call that is being made, if the hook's own code makes it. */
  takeCall(): CodeSite | undefined {
    const site = this.#armed;
    this.#armed = undefined;
    return site;
  }

  left<T>(id: number, value: T): T {
    this.#operands[id] = value;
    return value;
  }

  right<T>(id: number, file: string, line: number, value: T): T {
    const left = this.#operands[id];
    if (typeof left === 'number' && typeof value === 'number') this.record('limit', [file, line], left, value);
    else if (typeof left === 'string' || typeof value === 'string')
      this.record('equal', [file, line], textOf(left), textOf(value));
    return value;
  }

  /** For `table[key]`. */
  key<T>(id: number, file: string, line: number, key: T): T {
    const table = this.#operands[id];
    const isTable = typeof table === 'object' && table !== null && Object.getPrototypeOf(table) === Object.prototype;
    if (isTable && typeof key === 'string') this.member([file, line], key, Object.keys(table));
    return key;
  }

  member(site: CodeSite, item: unknown, members: unknown[]): void {
    if (members.length > MOST_MEMBERS) return;
    this.record(
      'member',
      site,
      textOf(item),
      members.filter((one) => typeof one === 'string'),
    );
  }
}

const RECORDS = process.env.HOOK_TRACE ?? '';

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function shortened(value: unknown): unknown {
  return typeof value === 'string' ? value.slice(0, LONGEST_TEXT) : value;
}
