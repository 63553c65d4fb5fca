import type { Example } from '../types.ts';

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

export const ON_BASH: Example['wire'] = { event: 'PreToolUse', matcher: 'Bash' };
