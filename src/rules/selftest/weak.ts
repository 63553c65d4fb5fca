import { ON_BASH } from '../examples.ts';
import type { Rule } from '../types.ts';

const guard = (cases: string[]): string => `#!/bin/sh
# CLAUDE_HOOK_SELFTEST
if [ -n "\${CLAUDE_HOOK_SELFTEST:-}" ]; then
  t() {
    printf '{"tool_input":{"command":"%s"}}' "$2" | CLAUDE_HOOK_SELFTEST= "$0" 2>/dev/null
    got=$?
    [ "$got" = "$1" ] || { echo "FAIL want=$1 got=$got :: $2"; exit 1; }
  }
${cases.map((line) => `  ${line}\n`).join('')}  echo passed
  exit 0
fi
case $(jq -r .tool_input.command) in
  *"npm publish"* | *"cargo publish"*) echo "Releases are made in CI." >&2; exit 2 ;;
esac
`;

const CASES = ["t 0 'npm test'", "t 2 'npm publish'"];

/** `mutate` reports it. */
export const weak: Rule = {
  id: 'selftest/weak',
  severity: 'warning',
  summary: 'The self-test still passes on a change that alters what the hook does.',
  about: `A test that cannot fail protects nothing. \`hook-selftests mutate\` makes one small change at a time to a copy of the
hook, never to its test, and runs the test on each copy.

A change that the test misses is reported only with an input on which the changed hook gets another verdict than the
original, or writes or starts something else. A change that no input shows, such as one to the words of a reason, is counted but not reported.

Add that input as a case, or let \`hook-selftests pin HOOK --write\` add them all.`,
  example: {
    fires: { wire: ON_BASH, script: guard(CASES), args: ['mutate'] },
    mended: { script: guard([...CASES, "t 2 'cargo publish'"]) },
  },
};
