import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult, Unrunnable } from '../../exec/types.ts';

/** A tool that the hook starts through npx and that the project has not installed. The hook may well hide the complaint. */
export function uninstalledIn({ trace, input }: RunResult, root: string): Unrunnable | undefined {
  const launched = trace?.programs.filter(
    ({ argv: [name = ''], status, asked }) => name === 'npx' && !asked && status !== 0,
  );
  const [name] = (input.scene?.programs?.npx ? [] : (launched ?? []))
    .flatMap(({ argv }) => argv.slice(1).find((word) => !word.startsWith('-')) ?? [])
    .filter((tool) => !existsSync(join(root, 'node_modules/.bin', tool)));
  return name ? { kind: 'missing-program', name } : undefined;
}
