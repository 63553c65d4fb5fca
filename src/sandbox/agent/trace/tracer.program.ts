// Preloaded into every Node process of a traced run. It hands the loader the instrumented text of the hook's own files,
// and does nothing more until one of them runs.

import fs from 'node:fs';
import nodeModule from 'node:module';
import { fileURLToPath } from 'node:url';
import { escapeRegExp } from 'es-toolkit';
import { wrap } from '../wrap.ts';
import { Recorder } from './recorder.ts';
import { watchBuiltIns } from './watch-built-ins.ts';

const sources: Record<string, string> = JSON.parse(fs.readFileSync(process.env.HOOK_TRACE_SOURCES ?? '', 'utf8'));
const recorder: Recorder = new Recorder(() => watchBuiltIns(recorder));
Object.defineProperty(globalThis, '__trace', { value: recorder });

/** A hook that reads one of its own files gets the real text. */
function sourceFor(file: unknown): string | undefined {
  const path = file instanceof URL || String(file).startsWith('file:') ? fileURLToPath(file as URL) : String(file);
  if (!Object.hasOwn(sources, path)) return undefined;
  const caller = new Error().stack
    ?.split('\n')
    .find((frame) => frame.startsWith('    at ') && !frame.includes(__filename));
  return Object.keys(sources).some((own) => caller?.includes(own)) ? undefined : sources[path];
}

type Load = (url: string, context: unknown, next: (url: string, context: unknown) => object) => object;
const { registerHooks } = nodeModule as { registerHooks?: (hooks: { load: Load }) => void };
const usesOwnLoader = process.execArgv.some((option) => /^--(import|loader|experimental-loader)/.test(option));

type BunPlugin = { setup(build: { onLoad(files: { filter: RegExp }, load: () => object): void }): void };
const { Bun } = globalThis as { Bun?: { plugin(plugin: BunPlugin & { name: string }): void } };

if (Bun) {
  Bun.plugin({
    name: 'trace',
    setup(build) {
      for (const [path, contents] of Object.entries(sources))
        build.onLoad({ filter: new RegExp(`^${escapeRegExp(path)}$`) }, () => ({ contents, loader: 'ts' }));
    },
  });
} else if (registerHooks && !usesOwnLoader) {
  registerHooks({
    load(url, context, next) {
      const source = sourceFor(url);
      return { ...next(url, context), ...(source && { source }) };
    },
  });
} else {
  // The loaders of older releases, and that of tsx, read through these two.
  const asAsked = (source: string, options: unknown): string | Buffer => (options ? source : Buffer.from(source));
  wrap(fs, 'readFileSync', (real, file, options) => {
    const source = sourceFor(file);
    return source === undefined ? real(file, options) : asAsked(source, options);
  });
  wrap(fs.promises, 'readFile', (real, file, options) => {
    const source = sourceFor(file);
    return source === undefined ? real(file, options) : Promise.resolve(asAsked(source, options));
  });
}

// A hook may throw away the complaint of a helper that lacks a package.
process.on('uncaughtExceptionMonitor', (error?: NodeJS.ErrnoException) => {
  if (String(error?.code).endsWith('MODULE_NOT_FOUND'))
    recorder.record('unloaded', recorder.site ?? [process.argv[1] ?? '', 1], error?.message);
});

// The code of `node -e` cannot be swapped, so every call counts as its own.
if ('_eval' in process) {
  recorder.line('', 0);
  recorder.takeCall = () => ['', 0];
}
