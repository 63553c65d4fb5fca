import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Finding } from '../../result/types.ts';
import { checkoutNamedBy, IN_SCRIPT, withCheckoutAt } from '../../rules/wiring/script-checkout.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { distinct } from '../../support/lists.ts';
import { type AssumedMend, lacksAmong, mendOf, standInFor } from './mend.ts';

// Paths that only the author's machine has.

const PROGRAM_PATH = /(?<=^|[\s!=(|;&`]|[\s=(,[]["'])(?:\/[\w.@+-]+)*\/s?bin\/[\w.+-]+(?![\w/.+-])/g;

export function withItsCheckout(campaign: Campaign, faults: Finding[]): AssumedMend | undefined {
  const found = faults.filter(({ cause }) => cause === IN_SCRIPT);
  const named = found.length > 0 && checkoutNamedBy(campaign);
  if (!named || named.folder === campaign.hook.wiring?.projectDir) return undefined;
  const change: AssumedMend['change'] = (input) => withCheckoutAt(input, named, PROJECT);
  return { ...mendOf(campaign.hook, 'wiring/fragile-path', found), change };
}

/** For a hook that names a program by a path such as /opt/homebrew/bin/jq. It gets the one on PATH, or else a stub. */
export function withProgramsOnPath({ hook, model }: Campaign, faults: Finding[]): AssumedMend | undefined {
  const { wiring } = hook;
  const lacks = lacksAmong(faults);
  if (!wiring || lacks.length === 0) return undefined;
  const pathsIn = (text: string): string[] => text.match(PROGRAM_PATH)?.filter((path) => !existsSync(path)) ?? [];
  // Node's tracer would put the real text back, all but the first line.
  const scripts = model.files.filter(({ path, source, language }) =>
    path ? pathsIn(/^(shell|python)$/.test(language) ? source : (/^#!.*/.exec(source)?.[0] ?? '')).length > 0 : false,
  );
  const { command = '' } = wiring.handler;
  const absent = distinct([command, ...scripts.map(({ source }) => source)].flatMap(pathsIn));
  const isLacked = lacks.some(
    ({ cause, output = '' }) =>
      cause.startsWith('missing-script') || absent.some((path) => (cause + output).includes(path)),
  );
  if (absent.length === 0 || !isLacked) return undefined;

  const byName = (text: string): string =>
    text.replace(PROGRAM_PATH, (path, offset: number) => {
      if (!absent.includes(path)) return path;
      return /^#! ?$/.test(text.slice(0, offset)) ? `/usr/bin/env -S ${basename(path)}` : basename(path);
    });
  const files = Object.fromEntries(scripts.map(({ path, source }) => [path, byName(source)]));
  const handler = { ...wiring.handler, command: byName(command) };
  const programs = wiring.programs.map(byName);
  return {
    ...standInFor({ ...hook, wiring: { ...wiring, handler, programs, checkout: undefined } }, String(absent[0]), lacks),
    change: ({ scene, ...input }) => ({ ...input, scene: { ...scene, files: { ...files, ...scene?.files } } }),
  };
}
