import { expect, test } from 'vitest';
import { bash, causesOf } from '../support.ts';

test.each([
  ['what is staged', 'git diff --cached --name-only', ['warning not yet staged']],
  ['all changes', 'git diff --cached --name-only; git ls-files --others --modified', []],
])('a guard of commits that looks at %s', async (_, files, expected) => {
  const script = bash(`[[ $(jq -r .tool_input.command) == *commit* ]] || exit 0
{ ${files}; } | grep -q '[.]jks$' || exit 0
echo 'No key stores.' >&2; exit 2`);
  const causes = await causesOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }, 'guard/bypass');
  expect(causes.filter((cause) => cause.includes('staged'))).toEqual(expected);
});
