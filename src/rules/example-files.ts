import type { Example } from './types.ts';

const SCRIPT = '.claude/hooks/hook';

/** An example as text by path. */
export function exampleFiles({ wire, script, files }: Example): Record<string, string> {
  return {
    ...(wire && { '.claude/settings.json': settingsFor(wire) }),
    ...(script !== undefined && { [SCRIPT]: script }),
    ...files,
  };
}

function settingsFor({ event, matcher, handler }: NonNullable<Example['wire']>): string {
  const hooks = [{ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/${SCRIPT}`, ...handler }];
  return `${JSON.stringify({ hooks: { [event]: [{ matcher, hooks }] } }, null, 2)}\n`;
}
