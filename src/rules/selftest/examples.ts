export const MARKER = '# CLAUDE_HOOK_SELFTEST\n';

export const TEST_BLOCK = `if [ -n "$CLAUDE_HOOK_SELFTEST" ]; then
  echo '{"tool_input": {"command": "npm unpublish"}}' | CLAUDE_HOOK_SELFTEST= "$0" 2>/dev/null
  got=$?
  [ "$got" = 2 ] || { echo "FAIL want=2 got=$got :: npm unpublish"; exit 1; }
  echo '1 passed'
  exit 0
fi
`;

/** A guard, with `head` in front of its check. */
export function unpublishGuard(head: string, refused = 'unpublish'): string {
  return `#!/bin/sh
${head}case $(jq -r .tool_input.command) in *'npm ${refused}'*)
  echo 'Deprecate the version instead.' >&2
  exit 2
esac
`;
}
