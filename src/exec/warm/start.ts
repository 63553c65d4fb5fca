import { basename } from 'node:path';
import type { Hook } from '../../discover/types.ts';
import type { WarmStart } from '../../sandbox/types.ts';
import type { SourceModel } from '../../source/model.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { tracePlanOf } from '../trace/tracing.ts';

const OTHER_RUNTIME = /\b(bun|deno)\b/;

/** An interpreter is kept up for a hook whose command does nothing but start one script. A shell starts the others. */
export async function warmStartOf(hook: Hook, model: SourceModel): Promise<WarmStart> {
  return (await interpreterFor(hook, model)) ?? { language: 'shell' };
}

async function interpreterFor({ script, wiring }: Hook, model: SourceModel): Promise<WarmStart | undefined> {
  if (!script || (wiring && (wiring.bareCommand || wiring.started.length !== 1))) return undefined;
  const { command = '', args } = wiring?.handler ?? {};
  const commands = args ? [] : simpleCommands(command);
  if (commands.length > 1) return undefined;

  const tracing = tracePlanOf(model);
  const isRooted = !wiring || /CLAUDE_(PROJECT_DIR|PLUGIN_ROOT)/.test([command, args].join());
  if (script.language === 'python') return { language: 'python', script: script.path, tracing, isRooted };
  const isNode =
    ['javascript', 'typescript'].includes(script.language) &&
    !OTHER_RUNTIME.test(command + script.source.split('\n', 1)[0]);
  const hasArguments = wiring && !(args?.at(-1) ?? command).replace(/["']/g, '').endsWith(basename(script.path));
  if (!isNode || hasArguments) return undefined;
  const bundle = await (await import('./bundle.ts')).bundleOf(script.path, tracing.sources);
  return bundle === undefined ? undefined : { language: 'node', script: script.path, tracing, isRooted, bundle };
}
