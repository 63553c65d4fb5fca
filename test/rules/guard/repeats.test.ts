import { expect, test } from 'vitest';
import { check } from '../../../src/api/check.ts';
import { render } from '../../../src/report/formats/text.ts';
import { acceptFindings } from '../../../src/store/baseline.ts';
import { makeProject } from '../../helpers/project.ts';
import { bashHook } from './support.ts';

const script = bashHook(`[[ $text == shutdown* ]] && refuse "Leave it on."
[[ $text == reboot* ]] && refuse "Leave it running."`);

test('one cause behind two rules of a guard warns once, and again when that finding is accepted', async () => {
  const cwd = makeProject({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script });
  const run = async () => {
    const report = await check({ cwd, rules: ['guard/bypass'] });
    return { ...report, findings: report.findings.filter(({ cause }) => cause === 'surroundings') };
  };
  const report = await run();
  const [first, second] = report.findings;
  expect(report.findings).toMatchObject([{ severity: 'warning' }, { severity: 'note', repeats: first.id }]);
  expect(render(report, {})).toMatch(new RegExp(`leaks +line ${second.line}: .*${second.id}`));

  acceptFindings({ ...report, findings: [first] }, cwd, true);
  expect((await run()).findings).toMatchObject([{ id: second.id, severity: 'warning' }]);
});

test('a script that is wired twice warns once', async () => {
  const hooks = ['one', 'two'].map((name) => ({
    type: 'command',
    command: `ROLE=${name} "$CLAUDE_PROJECT_DIR"/.claude/hooks/hook`,
  }));
  const files = { '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks }] } }) };
  const { findings } = await check({ cwd: makeProject({ script, files }), rules: ['guard/bypass'] });
  const levels = findings.filter(({ cause }) => cause === 'surroundings').map(({ severity }) => severity);
  expect(levels).toEqual(['warning', 'note', 'note', 'note']);
});

test('a guard that gives its reasons on stdout warns once', async () => {
  const silent = script.replace('>&2', '');
  const cwd = makeProject({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script: silent });
  const { findings } = await check({ cwd, rules: ['answer/no-reason'] });
  expect(findings.map(({ severity }) => severity)).toEqual(['warning', 'note']);
});

test('a sample that lacks its value is no action to rewrite', async () => {
  const pattern = bashHook(`[[ $text =~ ^zonk\\ -f\\ body=$ ]] && refuse "No text."`);
  const cwd = makeProject({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script: pattern });
  const { hooks, findings } = await check({ cwd, rules: ['guard/bypass'] });
  expect(hooks[0].refusals).toBeGreaterThan(0);
  expect(findings).toEqual([]);
});

test('words that only stand behind echo are no action to rewrite', async () => {
  const pattern = bashHook(`[[ $text =~ zonk\\ .*[\\<\\|] ]] && refuse "No."`);
  const cwd = makeProject({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script: pattern });
  const { hooks, findings } = await check({ cwd, rules: ['guard/bypass'] });
  expect(hooks[0].refusals).toBeGreaterThan(0);
  expect(findings.filter(({ refused }) => refused.tool_input.command.startsWith('echo'))).toEqual([]);
});

test('a rule that only steers repeats the warning of another rule with the same mistake', async () => {
  const mixed = bashHook(`[[ $text == shutdown* ]] && refuse "Leave it on."
[[ $text == zonk* ]] && refuse "Use zank instead."`);
  const cwd = makeProject({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script: mixed });
  const { findings } = await check({ cwd, rules: ['guard/bypass'] });
  const warnings = findings.filter(({ severity }) => severity === 'warning');
  expect(warnings).toMatchObject([{ cause: 'surroundings' }]);
  expect(findings).toContainEqual(expect.objectContaining({ cause: 'respelling', repeats: warnings[0].id }));
});

test('a script that is wired for two tools warns once', async () => {
  const hooks = [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/hook' }];
  const PreToolUse = ['Edit', 'Write'].map((matcher) => ({ matcher, hooks }));
  const files = { '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse } }), '.env.example': '' };
  const cwd = makeProject({ script: bashHook('[[ $text == *.env* ]] && refuse "It holds secrets."'), files });
  const { findings } = await check({ cwd, rules: ['guard/overblock'] });
  expect(findings.filter(({ severity }) => severity === 'warning')).toHaveLength(1);
});

test('an echo that garbles the payload is one warning, whichever rules meet it', async () => {
  const command = `call=$(cat); echo "$call" | jq -r .tool_input.command | grep -qw shutdown && exit 2 || exit 0`;
  const cwd = makeProject({ wire: { event: 'PreToolUse', matcher: 'Bash', handler: { command } } });
  const { findings } = await check({ cwd, rules: ['guard/bypass', 'guard/fails-open', 'input/crash'] });
  const garbled = findings.filter(({ fix }) => fix.includes('printf'));
  expect(new Set(garbled.map(({ rule }) => rule)).size).toBe(3);
  expect(garbled.filter(({ severity }) => severity === 'warning')).toHaveLength(1);
});
