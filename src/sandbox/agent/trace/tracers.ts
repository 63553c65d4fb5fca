import { closeSync, constants, mkdirSync, openSync, readFileSync, readSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { mapKeys } from 'es-toolkit';
import { writeFiles } from '../../files.ts';
import type { Tracing } from '../../types.ts';
import type { Placeholders } from '../placeholders.ts';
import { TRACE_FOLDER } from '../stand-ins.ts';
import { PROGRAMS, type World } from '../world.ts';

/** Past this a trace is cut off. Its start is what guides the search. */
const MOST_BYTES = 4 * 1024 * 1024;

/** Gets the tracers into bash, Python, Node and Bun, and collects what they record. All append to one file. */
export class Tracers {
  readonly #folder: string;
  readonly #names = new Map<string, string>();
  readonly #buffer = Buffer.allocUnsafe(MOST_BYTES);

  constructor(private readonly world: World) {
    this.#folder = join(world.calls, TRACE_FOLDER);
  }

  /** The variables to add to `env`. */
  variables(tracing: Tracing, env: Record<string, string>, paths: Placeholders): Record<string, string> {
    const folder = join(this.world.tools.path, this.#install(tracing, paths));
    mkdirSync(this.#folder, { recursive: true });
    return {
      HOOK_TRACE: join(this.#folder, 'records'),
      HOOK_TRACE_SOURCES: join(folder, 'sources.json'),
      BASH_ENV: env.BASH_ENV ?? join(folder, 'tracer.bash'),
      PYTHONPATH: [join(PROGRAMS, 'python'), env.PYTHONPATH].filter(Boolean).join(delimiter),
      BUN_OPTIONS: `--preload=${join(PROGRAMS, 'tracer.cjs')}`,
      // Bun would keep the tracer's compiled text in HOME.
      BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0',
      NODE_OPTIONS: `--require ${JSON.stringify(join(PROGRAMS, 'tracer.cjs'))} ${env.NODE_OPTIONS ?? ''}`,
    };
  }

  /** The records since the last time. */
  take(): string {
    const path = join(this.#folder, 'records');
    try {
      // The hook may have put a link or a pipe there.
      const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      try {
        return this.#buffer.toString('utf8', 0, readSync(descriptor, this.#buffer));
      } finally {
        closeSync(descriptor);
        rmSync(path, { force: true, recursive: true });
      }
    } catch {
      return '';
    }
  }

  #install({ id, shell, sources }: Tracing, { root, fill }: Placeholders): string {
    const known = this.#names.get(id + root);
    if (known) return known;
    const name = `trace/${this.#names.size}`;
    writeFiles(join(this.world.tools.own, name), {
      'tracer.bash': `${fill(shell)}\n${readFileSync(join(PROGRAMS, 'tracer.bash'), 'utf8')}`,
      'sources.json': JSON.stringify(mapKeys(sources, (_, path) => fill(path))),
    });
    this.#names.set(id + root, name);
    return name;
  }
}
