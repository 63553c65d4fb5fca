const hook = (name) => ({ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/.claude/hooks/${name}` });

/** The project that docs/api.md speaks of. */
export const FILES = {
  '.claude/settings.json': JSON.stringify({
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook('guard.sh')] }], Stop: [{ hooks: [hook('stop.sh')] }] },
  }),
  '.claude/hooks/guard.sh': `#!/bin/sh
if sed 's/\\\\[nt]/ /g' | tr -d "\\"'\\\\\\\\" | grep -qE 'command:.*push.*( -[a-z]*f\\b|--force[^-]| [+])'; then
  echo "Do not rewrite history." >&2
  exit 2
fi
`,
  'bin/greet': '#!/bin/sh\n# CLAUDE_HOOK_SELFTEST\n[ -z "$CLAUDE_HOOK_SELFTEST" ] || echo "1 passed"\n',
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
