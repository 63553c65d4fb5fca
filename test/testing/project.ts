const hook = (name) => ({ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/.claude/hooks/${name}` });

/** The project that docs/api.md speaks of. */
export const FILES = {
  '.claude/settings.json': JSON.stringify({
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook('guard.sh')] }], Stop: [{ hooks: [hook('stop.sh')] }] },
  }),
  '.claude/hooks/guard.sh': `#!/bin/sh
if tr -d "\\"'" | sed 's/\\\\n//g; s/\\\\//g' | grep -qE 'command:.*push.*( -[a-z]*f| --force( |$|[^-])| [+])'; then
  echo "Do not rewrite history." >&2
  exit 2
fi
`,
  '.claude/hooks/stop.sh': `#!/bin/sh
grep -q '"stop_hook_active":true' && exit 0
[ -z "$(git status --porcelain)" ] || { echo "Commit first." >&2; exit 2; }
`,
};

/** The same, where the guard exits 1 and so refuses nothing. */
export const BROKEN = {
  ...FILES,
  '.claude/hooks/guard.sh': FILES['.claude/hooks/guard.sh'].replace('exit 2', 'exit 1').replace('Do', 'BLOCKED. Do'),
};
