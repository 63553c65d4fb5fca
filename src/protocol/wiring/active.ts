import type { Handler } from '../types.ts';

/** The `disableAllHooks` of each settings file that has loaded. */
export type Switches = Partial<Record<'managed' | 'user' | 'project' | 'local', boolean>>;

/** The settings that switch all hooks off, if any. Local settings overrule the others, but the project's do not. */
export function disabledBy(switches: Switches): keyof Switches | undefined {
  if (switches.managed) return 'managed';
  if (switches.local !== undefined) return switches.local ? 'local' : undefined;
  if (switches.user) return 'user';
  return switches.project ? 'project' : undefined;
}

/**
 * Of the handlers that match one event, only the last with each key runs. Matchers are tested first, so a copy under
 * another matcher is a duplicate only for the calls that both match. `origin` is a plugin's or skill's folder.
 */
export function duplicateKey(
  { type, command, args, url, prompt, server, tool, if: rule }: Handler,
  origin = '',
): string {
  return JSON.stringify([origin, type, command, args, url, prompt, server, tool, rule || '']);
}
