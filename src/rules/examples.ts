import type { Example } from './types.ts';

export const ON_BASH: Example['wire'] = { event: 'PreToolUse', matcher: 'Bash' };

/** A shell hook that runs `refusal` when the command drops a table. */
export function tableGuard(refusal: string): string {
  return `#!/bin/sh
case $(jq -r .tool_input.command) in *'DROP TABLE'*)
  ${refusal.replaceAll('\n', '\n  ')}
esac
`;
}
