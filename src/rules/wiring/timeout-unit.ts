import type { Project } from '../../discover/types.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { activeHooks } from './active.ts';

export const timeoutUnit: Rule = {
  id: 'wiring/timeout-unit',
  severity: 'warning',
  summary: 'A timeout looks like milliseconds, but the client reads seconds.',
  about: `With \`"timeout": 5000\`, a hook that hangs holds the session for 83 minutes, not for 5 seconds.

Any timeout from 1000 up counts, but for those that make sense only as seconds, such as 1800, 3600 or 86400.`,
  example: {
    fires: { wire: { event: 'PostToolUse', matcher: 'Edit', handler: { command: 'cat >/dev/null', timeout: 5000 } } },
    mended: { wire: { event: 'PostToolUse', matcher: 'Edit', handler: { command: 'cat >/dev/null', timeout: 5 } } },
  },
  *inspect(project: Project): Iterable<Diagnostic> {
    for (const hook of activeHooks(project)) {
      const { handler, in: file, path } = hook.wiring;
      const { timeout = 0 } = handler;
      if (!looksLikeMilliseconds(timeout)) continue;
      yield {
        hook,
        cause: 'timeout',
        place: file.placeOf([...path, 'timeout']),
        message: `The client reads this timeout as seconds, and would wait ${duration(timeout)} for a hook that hangs.`,
        fix: `Did you mean "timeout": ${timeout / 1000}?`,
      };
    }
  },
};

function looksLikeMilliseconds(timeout: number): boolean {
  const isRoundOnlyInMinutes = timeout % 60 === 0 && timeout % 500 !== 0;
  return timeout >= 1000 && !isRoundOnlyInMinutes;
}

function duration(seconds: number): string {
  return seconds < 7200 ? `${Math.round(seconds / 60)} minutes` : `${Math.round(seconds / 3600)} hours`;
}
