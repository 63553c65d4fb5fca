import { join, relative } from 'node:path';
import type { Hook, Project, WiringFile } from '../discover/types.ts';
import { handlerOf } from '../exec/run.ts';
import { argvOf } from '../protocol/start.ts';
import type { Handler } from '../protocol/types.ts';
import { PROJECT } from '../sandbox/types.ts';
import { isWithin } from '../support/system/paths.ts';
import type { Play } from './types.ts';

/** The client reads the project's own files, so it is the judge of which of them load. */
export function wholeWiring(project: Project): Partial<Play> {
  const { root, wiringFiles } = project;
  const plugins = new Set(wiringFiles.flatMap((file) => (isInWholeWiring(file, project) && file.pluginRoot) || []));
  const folders = [...plugins].flatMap((folder) => ['--plugin-dir', join(PROJECT, relative(root, folder))]);
  return { args: ['--setting-sources', 'project,local', ...folders] };
}

/** Whether `wholeWiring` brings a file to the client. A dotfiles folder, or the user's own, it does not. */
export function isInWholeWiring({ kind, path, pluginRoot }: WiringFile, { root }: Project): boolean {
  if (kind === 'plugin') return isWithin(pluginRoot ?? path, root);
  return ['settings.json', 'settings.local.json'].some((name) => path === join(root, '.claude', name));
}

/** The client gets these hooks and no others. `variables` are in its environment. */
export function wiringOf(hooks: Hook[], event: string, variables: Record<string, string>): Partial<Play> {
  const groups = hooks.map((hook) => {
    const handler = handlerOf(hook);
    return {
      matcher: hook.wiring?.matcher,
      hooks: [hook.wiring?.in.pluginRoot ? outsidePlugin(handler, variables) : handler],
    };
  });
  return { args: ['--setting-sources', ''], settings: { hooks: { [event]: groups } } };
}

/** In settings the client refuses `${CLAUDE_PLUGIN_ROOT}`, but the shell has other ways to spell it. */
function outsidePlugin(handler: Handler, variables: Record<string, string>): Handler {
  if (!handler.args) return { ...handler, command: handler.command?.replace(/(\$\{CLAUDE_PLUGIN_\w+)\}/g, '$1-}') };
  const [command, ...args] = argvOf(handler, variables);
  return { ...handler, command, args };
}
