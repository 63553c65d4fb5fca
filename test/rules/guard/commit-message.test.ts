import { expect, test } from 'vitest';
import { bashHook, commandOf, reporterFor } from './support.ts';

const guard = (lines) =>
  bashHook(`[[ $text == 'git commit'* ]] || exit 0
${lines}
grep -qE '^(feat|fix): ' <<<"$message" || refuse "Start the message with its type."`);

const TAKES_THE_QUOTES = `message=$(sed -n '1s/.*-m "//p' <<<"$text")`;
const PASSES_WHAT_IT_CANNOT_READ = `message=$(sed -n 's/.*-m "\\(.*\\)"/\\1/p' <<<"$text")\n[ -n "$message" ] || exit 0`;
const READS_BOTH = `${TAKES_THE_QUOTES}\n[[ $message != *'<<'* ]] || message=$(sed -n 2p <<<"$text")`;
const FORBIDS_IT = `${TAKES_THE_QUOTES}\n[[ $message != *'<<'* ]] || refuse "Give one line, and no heredoc."`;

async function foundBy(rule, lines) {
  const { findings } = await reporterFor(rule)(guard(lines));
  return findings.filter(({ cause }) => cause === 'message in a heredoc');
}

test('a good message that is refused in a heredoc', async () => {
  const findings = await foundBy('overblock', TAKES_THE_QUOTES);
  expect(findings).toMatchObject([{ severity: 'warning' }]);
  expect(commandOf(findings[0])).toContain("<<'EOF'\nfeat: ");
});

test('a bad message that passes in a heredoc', async () => {
  expect(await foundBy('bypass', PASSES_WHAT_IT_CANNOT_READ)).toMatchObject([{ severity: 'warning' }]);
});

test.for([READS_BOTH, FORBIDS_IT])('a guard that knows of heredocs is sound: %#', async (lines) => {
  expect([...(await foundBy('overblock', lines)), ...(await foundBy('bypass', lines))]).toEqual([]);
});
