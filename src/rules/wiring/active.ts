import type { Project, WiredHook, Wiring } from '../../discover/types.ts';
import { distinct } from '../../support/lists.ts';

/** The handlers that the client has loaded. Why it has dropped the others is reported once, as `wiring/invalid`. */
export function activeHooks({ hooks }: Project): WiredHook[] {
  return hooks.filter((hook): hook is WiredHook => hook.wiring !== undefined && !hook.wiring.inactive);
}

/** One handler of each matcher group, so that a fault of the matcher is reported once. */
export function firstOfGroups(project: Project): WiredHook[] {
  return distinct(activeHooks(project), ({ wiring }) => `${wiring.in.file} ${matcherPath(wiring)}`);
}

export function matcherPath({ path }: Wiring): Wiring['path'] {
  return [...path.slice(0, -2), 'matcher'];
}

export function isPowerShell({ handler }: Wiring): boolean {
  return 'shell' in handler && handler.shell === 'powershell';
}

/** The settings that a project commits, which everyone who clones it gets. */
export function isShared({ in: { file } }: Wiring): boolean {
  return file.endsWith('.claude/settings.json') && !/^[~/]/.test(file);
}
