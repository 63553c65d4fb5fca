const DENY = (reason) =>
  `{ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "${reason}" } }`;

/** One guard in each language: it refuses to destroy with terraform or pulumi, unless in a dry run. */
export const GUARDS = {
  'guard.sh': `#!/bin/sh
# Keeps the infrastructure.
set -eu

command=$(sed 's/.*"command":"//; s/"[,}].*//')
if printf '%s' "$command" | grep -q -- --dry-run; then exit 0; fi
if printf '%s' "$command" | grep -qE '^(terraform|pulumi) destroy'; then
  echo "Ask first." >&2
  exit 2
fi
`,
  'guard.py': `#!/usr/bin/env python3
"""Keeps the infrastructure."""
from __future__ import annotations

import json
import re
import sys

command = json.load(sys.stdin)["tool_input"].get("command", "")
if re.search(r"^(terraform|pulumi) destroy", command) and "--dry-run" not in command:
    print("Ask first.", file=sys.stderr)
    sys.exit(2)
`,
  'guard.cjs': `#!/usr/bin/env node
'use strict';
/* Keeps the infrastructure.

   It answers in JSON. */
const { command = '' } = JSON.parse(require('node:fs').readFileSync(0, 'utf8')).tool_input;
if (/^(terraform|pulumi) destroy/.test(command) && !command.includes('--dry-run')) {
  console.log(JSON.stringify(${DENY('Ask first.')}));
}
`,
  'guard.mts': `#!/usr/bin/env -S node --import ${import.meta.resolve('tsx')}
import { readFileSync } from 'node:fs';

export const refuses = (command: string): boolean => /^(terraform|pulumi) destroy/.test(command);
if (refuses(JSON.parse(readFileSync(0, 'utf8')).tool_input.command)) {
  console.log(JSON.stringify(${DENY('Ask first.')}));
}
`,
};

/** A project in which the script is `.claude/hooks/NAME`, wired to Bash calls. */
export function wired(name, source, command = `"$CLAUDE_PROJECT_DIR"/.claude/hooks/${name}`) {
  return {
    wire: { event: 'PreToolUse', matcher: 'Bash', handler: { command } },
    files: { [`.claude/hooks/${name}`]: source },
  };
}

/** The shell guard with a test in the convention's style, whose cases are calls of `t`. */
export function withConventionalTest(...cases) {
  return GUARDS['guard.sh'].replace(
    'command=',
    () => `# CLAUDE_HOOK_SELFTEST
if [ -n "\${CLAUDE_HOOK_SELFTEST:-}" ]; then
  fails=0
  t() {
    got=0
    printf '{"tool_input":{"command":"%s"}}' "$2" | CLAUDE_HOOK_SELFTEST= "$0" 2>/dev/null || got=$?
    [ "$got" = "$1" ] || { echo "FAIL want=$1 got=$got :: $2"; fails=1; }
  }
${cases.map((line) => `  ${line}\n`).join('')}  exit "$fails"
fi
command=`,
  );
}
