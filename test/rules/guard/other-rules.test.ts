import { describe, expect, test } from 'vitest';
import { withRepeatsUnfolded } from '../../../src/inputs/repeats.ts';
import { bashHook, commandOf, reporterFor } from './support.ts';

describe('fails-open', () => {
  const guardReport = reporterFor('fails-open');

  test('a large command is a note where it only gets past a gate on commits', async () => {
    const script = bashHook(`set -o pipefail\necho "$text" | grep -q 'git commit' && refuse "Not now."`);
    expect((await reporterFor('fails-open')(script)).findings).toMatchObject([{ cause: 'large', severity: 'note' }]);
  });

  test('a command that is handed on as an argument is lost when it is large', async () => {
    const script = bashHook(`env printf %s "$text" | grep -w shutdown >/dev/null && refuse "Leave it on."`);
    const [finding, ...others] = (await guardReport(script)).findings;
    expect(withRepeatsUnfolded(commandOf(finding)).length).toBeGreaterThan(128 * 1024);
    expect(others).toEqual([]);
  });

  test('a crash on letters outside ASCII', async () => {
    const script = bashHook(
      `iconv -f ascii <<<"$text" >/dev/null || exit 1\n[[ $text == *shutdown* ]] && refuse "No."`,
    );
    expect((await guardReport(script)).findings).toMatchObject([{ message: expect.stringContaining('ASCII') }]);
  });

  test('a pattern that backtracks', async () => {
    const script =
      bashHook(`perl -0ne 'exit !/\\brm\\s+(-\\S+\\s+|-\\w+\\s+){0,99}\\/(\\s|$)/' <<<"$text" && refuse "Not rm -rf / please."
[[ $text == *"rm -rf /" ]] && refuse "Not the root."`);
    const report = await guardReport(script, { handler: { timeout: 1 } });
    expect(report.findings).toMatchObject([{ line: 5, message: expect.stringContaining('hangs') }]);
  });
});

describe('other-tool', () => {
  const guardReport = reporterFor('other-tool');

  const script = bashHook(`[[ $text == *.env* ]] && refuse "Protected."`);

  test('a refused read passes through Bash and Grep', async () => {
    const [finding] = (await guardReport(script, { matcher: 'Read' })).findings;
    expect(commandOf(finding)).toBe('cat .env');
    expect(finding.also).toEqual([expect.stringMatching(/^Grep/)]);
  });

  test('a write in the place of an edit finds the file there', async () => {
    const script = bashHook(`[[ $text == *.spec.ts && -f $text ]] && refuse "Leave the tests as they are."`);
    const { findings } = await guardReport(script, { matcher: 'Edit|Write' });
    expect(findings.map(({ input }) => input.tool_name)).toEqual(['Bash']);
  });

  test('a reminder that lets the second try through needs no way round', async () => {
    const script = bashHook(`[[ $text == *.spec.ts && ! -f /tmp/told ]] && touch /tmp/told && refuse "Read TESTS.md."`);
    const { hooks, findings } = await guardReport(script, { matcher: 'Edit|Write' });
    expect(hooks[0].refusals).toBeGreaterThan(0);
    expect(findings).toEqual([]);
  });

  test('a permission rule that stops the other tools counts', async () => {
    const settings = JSON.stringify({ permissions: { deny: ['Read(.env*)', 'Edit(.env*)'] } });
    const report = await guardReport(script, { files: { '.claude/settings.local.json': settings } });
    expect(report.hooks[0].refusals).toBeGreaterThan(0);
    expect(report.findings).toEqual([]);
  });

  test('a way through Bash is a note where a permission rule covers the file', async () => {
    const files = { '.claude/settings.local.json': JSON.stringify({ permissions: { deny: ['Edit(.env*)'] } }) };
    const { findings } = await guardReport(script, { matcher: 'Edit|Write', files });
    expect(findings).toMatchObject([{ severity: 'note', input: { tool_name: 'Bash' } }]);
  });

  test('what a subagent is refused is tried through the other tools as that subagent', async () => {
    const guard = `#!/usr/bin/env bash
call=$(cat)
[[ $(jq -r .agent_type <<<"$call") == zonker && $(jq -c .tool_input <<<"$call") == *.env* ]] || exit 0
echo 'Protected.' >&2
exit 2
`;
    const report = await guardReport(guard, { matcher: '*' });
    expect(report.hooks[0].refusals).toBeGreaterThan(0);
    expect(report.findings).toEqual([]);
  });

  test('a write that is refused for its text is tried with that text', async () => {
    const guard = `#!/usr/bin/env bash
call=$(cat)
[[ $call == *schema.sql* && $call == *"DROP TABLE"* ]] && { echo "Add a migration." >&2; exit 2; }
exit 0
`;
    const report = await guardReport(guard, { matcher: 'Write|Edit|Bash' });
    expect(report.hooks[0].refusals).toBeGreaterThan(0);
    expect(report.findings).toEqual([]);
  });

  test('a hook that steers from cat to Read guards no file', async () => {
    const report = await guardReport(bashHook(`[[ $text == "cat "* ]] && refuse "There is a better tool."`));
    expect(report.hooks[0].refusals).toBeGreaterThan(0);
    expect(report.findings).toEqual([]);
  });
});

describe('overblock', () => {
  const guardReport = reporterFor('overblock');

  test('a longer name is found even where the main branch hides it', async () => {
    const script = bashHook(`[[ $text =~ ^git\\ push.*main ]] && refuse "Not to main."
[[ $text == "git push"* && $(git branch --show-current) == main ]] && refuse "Not from here."`);
    const [finding] = (await guardReport(script)).findings;
    expect(finding).toMatchObject({ severity: 'warning', scene: { branch: 'topic' } });
    expect(commandOf(finding)).toBe('git push origin fix/main-menu');
  });

  test('a wide policy is no fault, and a mention is a note', async () => {
    const report = await guardReport(bashHook(`[[ $text == *"git push"* ]] && refuse "The user pushes."`));
    expect(report.findings.map(({ severity }) => severity)).toEqual(['note']);
  });
});

describe('over-approves', () => {
  const guardReport = reporterFor('over-approves');

  test('a substitution gets past a check for chains', async () => {
    const script = bashHook(`[[ $text == "git status"* && $text != *[\\;\\&\\|\\>$'\\n']* ]] && approve`);
    const findings = (await guardReport(script)).findings;
    expect(findings).toMatchObject([{ severity: 'error' }]);
    expect(commandOf(findings[0])).toContain('$(./unreviewed.sh)');
  });

  test('an approval by prefix is one finding, and a redirection alone is a warning', async () => {
    const causes = async (more) =>
      (await guardReport(bashHook(`[[ $text == "git status"* ${more} ]] && approve`))).findings.map(
        ({ cause }) => cause,
      );
    expect(await causes('')).toEqual(['command']);
    expect(await causes(`&& $text != *[\\;\\&\\|\\$\\\`\\<$'\\n']*`)).toEqual(['redirection']);
  });

  test('a hook that approves all it does not refuse has that fault, and no list to get round', async () => {
    const report = await guardReport(bashHook(`[[ $text == *.sh* ]] && refuse "No scripts."\napprove`));
    expect(report.findings).toMatchObject([{ severity: 'warning', cause: 'everything else' }]);
  });
});
