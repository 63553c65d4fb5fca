import pLimit from 'p-limit';
import type { CheckOptions } from '../engine/options.ts';
import { findScope } from '../engine/scope/scope.ts';
import { QUICK_SEED, withSession } from '../engine/session.ts';
import { findProgram } from '../sandbox/plan/toolchains.ts';
import type { Sandbox } from '../sandbox/types.ts';
import { effectsOf } from './hook-effects.ts';
import { otherParts } from './not-looked-at.ts';
import { hasLoopback } from './observe.ts';
import type { EffectsReport } from './types.ts';

/** What each hook reads, writes, starts and sends. */
export function effects(options: CheckOptions): Promise<EffectsReport> {
  const scope = findScope(options);
  // A stranger's settings must not hide a hook, so their `ignore` does not count.
  const { hooks } = scope.project;
  return withSession(scope, { ...options, seed: QUICK_SEED }, async (session) => {
    const turn = pLimit(session.jobs + 1);
    return {
      version: 1,
      sandbox: session.sandbox.backend,
      hooks: await Promise.all(hooks.map((hook) => turn(() => effectsOf(session, hook)))),
      notLookedAt: [...otherParts(scope.project), ...blindSpots(session.sandbox)],
    };
  });
}

function blindSpots(sandbox: Sandbox): string[] {
  if (!hasLoopback(sandbox))
    return [
      `requests that a hook's own code makes, but for a traced hook's hosts (${sandbox.backend} has no loopback)`,
    ];
  return findProgram('openssl').length > 0 ? [] : ['the bodies of HTTPS requests (openssl is not installed)'];
}
