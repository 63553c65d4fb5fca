import { basename } from 'node:path';
import type { ProgramCall } from './types.ts';

/** What a call is there to start: the tool in `python -m pytest`, `uv run ruff` or `node node_modules/eslint/bin/eslint.js`. */
export function programOf({ argv: [name = '', ...args] }: ProgramCall): string {
  const runner = basename(name);
  if (runner.startsWith('python') && args[0] === '-m') return args[1] ?? name;
  if (runner === 'uv' && args[0] === 'run') return args.slice(1).find((word) => !word.startsWith('-')) ?? name;
  return (runner === 'node' && args.find((word) => word.includes('node_modules/'))) || name;
}
