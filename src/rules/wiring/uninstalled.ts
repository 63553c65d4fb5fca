import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult, Unrunnable } from '../../exec/types.ts';
import { missingIn } from '../../exec/unrunnable.ts';
import { projectRelative } from '../../inputs/paths.ts';
import type { Campaign } from '../../search/campaign.ts';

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

/** A package that ends one of the hook's helpers, or that it imports inside a `try` and never acts without. */
export function wantedByImport({ decisions, results }: Campaign): Unrunnable[] {
  const errors = decisions.size === 0 ? results.flatMap(({ trace }) => trace?.errors ?? []) : [];
  const fatal = results.flatMap(({ trace, lack, input }) => (!lack && !input.scene?.without && trace?.unloaded) || []);
  return [...fatal, ...errors.map(({ text }) => text)].flatMap((text) => missingIn(text) ?? []).slice(0, 1);
}

/** What a launcher looks for in vain, so that it leaves without starting the hook's script. */
export function wantedByLauncher({ hook: { script, wiring }, control }: Campaign): Unrunnable[] {
  const isBehindLauncher = script && wiring && !wiring.started.some((one) => one.script.path === script.path);
  const hasStarted = control?.trace?.lines.some(({ path }) => path === script?.path);
  const wanted = control?.trace?.programs.findLast(({ asked, missing }) => asked && missing)?.argv[0];
  if (!isBehindLauncher || hasStarted || !wanted) return [];
  return [{ kind: 'missing-program', name: projectRelative(wanted), output: control?.execution.stderr }];
}
