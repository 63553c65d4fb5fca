import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const shared = { bundle: true, platform: 'node', target: 'node20', format: 'esm', outdir: 'dist' };

// Loading a library from its own files takes many times as long as from a bundle.
const withLibraries = { ...shared, mainFields: ['module', 'main'], legalComments: 'eof', external: ['esbuild'] };
const commonJs = { format: 'cjs', outExtension: { '.js': '.cjs' } };

// A `*.program.ts` runs inside the sandbox, where nothing but the file itself can be loaded.
const programs = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.program.ts'))
  .map((file) => ({ in: `src/${file}`, out: `programs/${basename(file, '.program.ts')}` }));

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...withLibraries,
    ...commonJs,
    entryPoints: { cli: 'src/cli/main.ts' },
    minifyWhitespace: true,
    // Only `init` needs it, and every start would pay for its size.
    external: ['esbuild', 'yaml'],
    // bin/load.js runs it as a script, which has neither `import()` nor `import.meta`.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__url' },
    banner: { js: "'use strict'; const __url = require('node:url').pathToFileURL(__filename).href;" },
  }),
  build({ ...withLibraries, ...commonJs, entryPoints: programs }),
  // The library's users share its fast-check and their vitest with it. es-toolkit, with its thousands of files, is
  // only ever bundled.
  build({
    ...shared,
    entryPoints: ['src/index.ts', 'src/vitest.ts'],
    splitting: true,
    external: [...Object.keys(dependencies), 'vitest'],
  }),
]);
cpSync('src/sandbox/backends/landlock.pl', 'dist/programs/landlock.pl');
cpSync('src/sandbox/agent/trace/tracer.py', 'dist/programs/python/sitecustomize.py');
cpSync('src/sandbox/agent/warm/python-server.py', 'dist/programs/python/hook_selftests_warm.py');
cpSync('src/sandbox/agent/warm/jq.bash', 'dist/programs/jq.bash');
cpSync('src/sandbox/agent/trace/tracer.bash', 'dist/programs/tracer.bash');
