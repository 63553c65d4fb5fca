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

/** A guard in Python, for the rules' examples. `body` sees the tool's input as `given`, and its command as `command`. */
export function pythonGuard(body: string): string {
  return `#!/usr/bin/env python3
import json, re, sys
given = json.load(sys.stdin)["tool_input"]
command = given.get("command", "")
${body}
`;
}

export function refusingIf(condition: string, reason: string): string {
  return pythonGuard(`if ${condition}:\n    print("${reason}", file=sys.stderr)\n    sys.exit(2)`);
}
