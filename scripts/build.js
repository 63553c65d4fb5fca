import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const shared = { bundle: true, platform: 'node', target: 'node20', format: 'esm', outdir: 'dist' };

// A `*.program.ts` runs inside the sandbox, where nothing but the file itself can be loaded.
const programs = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.program.ts'))
  .map((file) => ({ in: `src/${file}`, out: `programs/${basename(file, '.program.ts')}` }));

const entries = [
  { in: 'src/cli/main.ts', out: 'cli' },
  { in: 'src/index.ts', out: 'index' },
  { in: 'src/vitest.ts', out: 'vitest' },
].filter((entry) => existsSync(entry.in));

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({ ...shared, entryPoints: entries, splitting: true, packages: 'external' }),
  build({ ...shared, entryPoints: programs, format: 'cjs', outExtension: { '.js': '.cjs' } }),
]);
