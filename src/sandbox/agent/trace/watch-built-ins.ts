import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { wrap } from '../wrap.ts';
import type { CodeSite, Recorder } from './recorder.ts';

const { existsSync } = fs;

/** Where the text that is parsed next has most likely come from. */
interface Latest {
  source?: string;
}

/** Has the functions of JavaScript and Node tell the recorder what the hook compares, reads and starts. */
export function watchBuiltIns(recorder: Recorder): void {
  watchComparisons(recorder);
  const latest: Latest = {};
  watchReads(recorder, latest);
  watchStarts(recorder, latest);
  syncBuiltinESMExports();
}

function watchComparisons(recorder: Recorder): void {
  const watch = (
    holder: object,
    name: string,
    note: (site: CodeSite, self: never, first: never, result: unknown) => void,
  ): void =>
    wrap(holder, name, function (real, ...args) {
      const site = recorder.takeCall();
      const result = real(...args);
      if (site) note(site, this as never, args[0] as never, result);
      return result;
    });
  const regex = (site: CodeSite, pattern: RegExp | string, text: unknown, holds: boolean): void =>
    recorder.record('regex', site, typeof text === 'string' ? text : '', (pattern as RegExp)?.source ?? pattern, holds);
  const holds = (result: unknown): boolean => result !== null && result !== false && result !== -1;

  for (const name of ['test', 'exec'])
    watch(RegExp.prototype, name, (site, self, text, result) => regex(site, self, text, holds(result)));
  for (const name of ['match', 'search'])
    watch(String.prototype, name, (site, self, pattern, result) => regex(site, pattern, self, holds(result)));
  watch(String.prototype, 'matchAll', (site, self: string, pattern) =>
    regex(site, pattern, self, self.search(pattern) >= 0),
  );
  const kinds = { includes: 'contains', indexOf: 'contains', startsWith: 'prefix', endsWith: 'suffix' };
  for (const [name, kind] of Object.entries(kinds))
    watch(String.prototype, name, (site, self, part, result) => recorder.record(kind, site, self, part, holds(result)));
  for (const name of ['includes', 'indexOf'])
    watch(Array.prototype, name, (site, self, item) => recorder.member(site, item, self));
  for (const [holder, name] of [
    [Set.prototype, 'has'],
    [Map.prototype, 'has'],
    [Map.prototype, 'get'],
  ] as const)
    watch(holder, name, (site, self: Set<unknown>, item) => recorder.member(site, item, [...self.keys()]));
}

function watchReads(recorder: Recorder, latest: Latest): void {
  const readers = { file: 'exists stat lstat access readFile createReadStream', folder: 'readdir opendir' };
  for (const [kind, names] of Object.entries(readers)) {
    for (const name of names.split(' ').flatMap((one) => [one, `${one}Sync`])) {
      for (const holder of [fs, fs.promises].filter((one) => name in one)) {
        wrap(holder, name, (real, ...args) => {
          const path = pathOf(args[0]);
          // The loader reads packages through the same functions.
          if (!path || /node_modules\/(?!(.*\/)?\.?bin\/)/.test(path)) return real(...args);
          latest.source = path;
          recorder.record('file', recorder.site, path, kind);
          return real(...args);
        });
      }
    }
  }

  const targets = new WeakMap<object, object>();
  const watched = (value: unknown, origin: string, path: string[]): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    for (const [key, inner] of Object.entries(value)) Reflect.set(value, key, watched(inner, origin, [...path, key]));
    if (Array.isArray(value)) return value;
    const proxy = observed(value, (key) => recorder.record('field', recorder.site, origin, [...path, key]));
    targets.set(proxy, value);
    return proxy;
  };
  wrap(JSON, 'parse', (real, ...args) => {
    const isOwn = recorder.takeCall();
    const value = real(...args);
    const origin = Object.hasOwn(Object(value), 'hook_event_name') ? 'payload' : latest.source;
    return isOwn && origin ? watched(value, origin, []) : value;
  });
  // A proxy cannot be cloned.
  wrap(globalThis, 'structuredClone', (real, value, ...rest) =>
    targets.has(value as object) ? JSON.parse(JSON.stringify(value)) : real(value, ...rest),
  );

  const { env } = process;
  process.env = observed(env, (name) => name in env || recorder.record('variable', recorder.site, name));
}

function watchStarts(recorder: Recorder, latest: Latest): void {
  for (const name of ['exec', 'execSync']) {
    wrap(childProcess, name, (real, ...args) => {
      latest.source = 'output';
      recorder.record('shell', recorder.site, String(args[0]));
      return real(...args);
    });
  }
  for (const name of ['spawn', 'spawnSync', 'execFileSync', 'execFile']) {
    wrap(childProcess, name, (real, ...args) => {
      latest.source = 'output';
      const words = [args[0], ...(Array.isArray(args[1]) ? args[1] : [])].map(String);
      const hasShell = args.some((one) => (one as { shell?: unknown } | undefined)?.shell);
      if (hasShell) recorder.record('shell', recorder.site, words.join(' '));
      else recorder.record('program', recorder.site, words, !isProgram(words[0] ?? ''));
      return real(...args);
    });
  }
  wrap(net.Socket.prototype, 'connect', (real, ...args) => {
    const [target] = args.flat() as { host?: string; port?: number }[];
    if (typeof target === 'number' || target?.port)
      recorder.record('network', recorder.site, target.host ?? 'localhost');
    return real(...args);
  });
}

function isProgram(name: string): boolean {
  const folders = name.includes('/') ? [''] : (process.env.PATH ?? '').split(delimiter);
  return folders.some((folder) => existsSync(join(folder, name)));
}

function pathOf(given: unknown): string | undefined {
  if (given instanceof URL) return given.protocol === 'file:' ? fileURLToPath(given) : undefined;
  return typeof given === 'string' ? resolve(process.cwd(), given) : undefined;
}

function observed<T extends object>(target: T, note: (key: string) => void): T {
  const look = (key: string | symbol): void => {
    if (typeof key === 'string' && !(key in Object.prototype) && key !== 'toJSON' && key !== 'then') note(key);
  };
  return new Proxy(target, {
    get(_, key) {
      look(key);
      return Reflect.get(target, key);
    },
    has(_, key) {
      look(key);
      return key in target;
    },
    set: (_, key, value) => Reflect.set(target, key, value),
  });
}
