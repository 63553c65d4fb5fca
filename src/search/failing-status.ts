import { basename, join } from 'node:path';
import type { ProgramCall } from '../exec/trace/types.ts';
import { callsOf } from '../inputs/commands/calls.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { isObject, objectIn } from '../protocol/shapes.ts';
import { attempt, readText } from '../support/system/read.ts';

const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun)$/;

/** How the real program exits on a fault. `tsc` gives 2, so a hook that passes its status on does refuse. */
export function failingStatusOf(call: ProgramCall, root: string): number {
  const [first] = callsOf(packageScriptOf(call, root) ?? '');
  const words = first?.words.map(({ text }) => text) ?? call.argv;
  const isBuild = words.some((word) => word === '-b' || word === '--build');
  return words.some((word) => basename(word) === 'tsc') && !isBuild ? 2 : 1;
}

function packageScriptOf({ argv: [name = '', ...args], cwd }: ProgramCall, root: string): string | undefined {
  const file = projectRelative(absolutePath('package.json', cwd));
  if (!RUNS_SCRIPTS.test(name) || /^[/@]/.test(file)) return undefined;
  const { scripts } = objectIn(attempt([], () => readText(join(root, file))) ?? '') ?? {};
  return args.map((word) => isObject(scripts) && scripts[word]).find((script) => typeof script === 'string');
}
