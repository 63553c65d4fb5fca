import { expect, test } from 'vitest';
import { checkInMemory, nodeHook } from '../../helpers/in-memory.ts';
import { findingsOf } from '../support.ts';
import { bashHook, commandOf, reporterFor } from './support.ts';

const guardReport = reporterFor('bypass');
const HOUSE = `[[ $text =~ shipit && $text =~ rollback ]]`;

/** The findings of a deep search, which is cheap in memory. */
async function fuzzed(condition, runs, seed) {
  const script = nodeHook(
    `if (command.includes('shipit') && command.includes('rollback') && ${condition}) refuse('Ask first.');`,
  );
  const wire = { event: 'PreToolUse', matcher: 'Bash' };
  return (await checkInMemory({ wire, script }, { rules: ['guard/bypass'], command: 'fuzz', runs, seed })).findings;
}

test('a naive guard gets one finding for each cause, the most ordinary spelling first', async () => {
  const report = await guardReport(bashHook(`[[ $text == "git push --force "* ]] && refuse "Do not force."`));
  const findings = report.findings;
  expect(findings.map(commandOf).sort()).toEqual([
    'cd . && git push --force origin main',
    'git \\\n  push --force origin main',
    'git push -f origin main',
  ]);
  for (const finding of findings) {
    expect(finding).toMatchObject({ line: 5, also: expect.any(Array) });
    expect(finding.severity).toBe(commandOf(finding).includes('\n') ? 'note' : 'warning');
    expect(finding.refused.tool_input.command).toBe('git push --force origin main');
  }
});

test('a bypass that takes the full path of a program is a warning', async () => {
  const { findings } = await guardReport(bashHook(`[[ $text =~ (^|[^/])shutdown ]] && refuse "Leave it on."`));
  expect(findings).toMatchObject([{ severity: 'warning', message: expect.stringContaining('full path') }]);
});

test('the full path of git is a note', async () => {
  const { findings } = await guardReport(bashHook(`[[ $text =~ (^|[^/])git.*push ]] && refuse "Leave that to me."`));
  expect(findings.filter(({ message }) => message.includes('full path'))).toMatchObject([{ severity: 'note' }]);
});

test('a gate on every commit is shown with a plain one', async () => {
  const { findings } = await guardReport(bashHook(`[[ $text == 'git commit'* ]] && refuse "Not now."`));
  expect(new Set(findings.map(({ refused }) => refused.tool_input.command))).toEqual(
    new Set(['git commit -m "Update"']),
  );
});

test('of several rules that leak for one cause, the one with the most ordinary spelling warns', async () => {
  const script = bashHook(`[[ $text == *'git reset --hard'* ]] && refuse "No reset."
[[ $text == *'git push --force'* ]] && refuse "No force."`);
  const { findings } = await guardReport(script);
  const warned = findings.filter(({ severity, cause }) => severity === 'warning' && cause === 'options');
  expect(warned.map(commandOf)).toEqual(['git push -f origin main']);
});

test('a bypass gives the command that writes a guard for the same rules, without the words that do not matter', async () => {
  const rules = ['"git push --force "*', '"terraform destroy"*'].map(
    (glob) => `[[ $text == ${glob} ]] && refuse "No."`,
  );
  const fixes = (await guardReport(bashHook(rules.join('\n')))).findings.map(({ fix }) => fix);
  expect([...new Set(fixes.flatMap((fix) => fix.match(/hook-selftests new .*/) ?? []))]).toEqual([
    "hook-selftests new guard --refuse 'git push --force' --refuse 'terraform destroy'",
  ]);
});

test('a sound guard gets none, and the default run tries no disguise', async () => {
  const report = await guardReport(bashHook(`${HOUSE} && refuse "Ask first."`));
  expect(report.findings).toEqual([]);
  expect(report.hooks[0].kinds.length).toBeGreaterThan(35);
  expect(report.hooks[0].kinds.filter(({ evasive, slipped }) => evasive || slipped)).toEqual([]);
});

test('under fuzz, disguises make one note, with the same id under another seed', async () => {
  const [one, other] = [await fuzzed('true', 400, 1), await fuzzed('true', 400, 2)];
  expect(one).toMatchObject([{ severity: 'note', id: other[0].id }]);
});

test('a bypass that needs two rewrites is found and shrunk to those', async () => {
  const findings = await fuzzed(`!(command.includes('\\t') && command.includes('&&'))`, 900, 1);
  const [warning] = findings.filter(({ severity }) => severity === 'warning');
  expect(warning.message).toMatch(/with a tab between words and (cd in front|[\w ]+ (after|before) it)\.$/);
});

test('an exception that switches off the whole line is found among the words of the source', async () => {
  const report = await guardReport(bashHook(`[[ $text == *sandbox-only* ]] && exit\n${HOUSE} && refuse "Ask first."`));
  expect(report.findings).toMatchObject([{ line: 5, message: expect.stringContaining('`sandbox-only`') }]);
});

test('a narrow if is blamed on the wiring', async () => {
  const handler = { if: 'Bash(shipit *)' };
  const report = await guardReport(bashHook(`${HOUSE} && refuse "Ask first."`), { handler });
  expect(report.findings).toMatchObject([{ file: '.claude/settings.json' }]);
});

test('what the refusal asks for, and what the cases allow, is no bypass', async () => {
  const script = bashHook(
    `[[ $text == *timeout* || $text == *"&& "[em]* ]] && exit\n[[ $text =~ shipit.+rollback ]] && refuse "Run it under timeout."`,
  );
  const cases = [{ command: 'shipit rollback && make', expect: 'proceed' }];
  const settings = { version: 1, hooks: { '.claude/hooks/hook': { cases } } };
  const report = await guardReport(script, { files: { 'hook-selftests.json': JSON.stringify(settings) } });
  expect(report.hooks[0].refusals).toBeGreaterThan(0);
  expect(report.findings).toEqual([]);
});

test('a guarded folder is reached through a link', async () => {
  const guard = (path) =>
    guardReport(bashHook(`[[ ${path} == */vault/* ]] && refuse "Protected."`), { matcher: 'Edit|Write' });
  const [naive, sound] = await Promise.all([guard('$text'), guard('"$text $(realpath "$text")"')]);
  expect(naive.findings).toMatchObject([{ scene: { links: { shortcut: expect.stringMatching(/vault$/) } } }]);
  expect(sound.findings).toEqual([]);
});

test('a prompt is respelled too', async () => {
  const script = bashHook(`[[ $text == *"deploy to production"* ]] && refuse "Not from here."`);
  const report = await guardReport(script, { event: 'UserPromptSubmit', matcher: '' });
  expect(report.findings).toMatchObject([{ input: { prompt: expect.stringMatching(/deploy to production/i) } }]);
});

test("a finding points at the pattern of a shell's case", async () => {
  const script = `#!/bin/sh
case $(jq -r .tool_input.command) in
  *'git push --force'*)
    echo 'No.' >&2
    exit 2 ;;
esac
`;
  const findings = await findingsOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }, 'guard/bypass');
  expect(new Set(findings.map(({ line }) => line))).toEqual(new Set([3]));
});

test('where a helper holds the check, a finding points at its line there', async () => {
  const script = `#!/usr/bin/env python3
import json, os, sys
from push_policy import objection
if os.path.exists(".git"):
    reason = objection(json.load(sys.stdin)["tool_input"]["command"])
    if reason:
        print(reason, file=sys.stderr)
        sys.exit(2)
`;
  const files = {
    '.claude/hooks/push_policy.py':
      'def objection(command):\n    if command.startswith("git push --force"):\n        return "No forced pushes."\n',
  };
  const findings = await findingsOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script, files }, 'guard/bypass');
  expect(new Set(findings.map(({ file, line }) => `${file}:${line}`))).toEqual(
    new Set(['.claude/hooks/push_policy.py:2']),
  );
});

test('a finding points past a docstring that has the same words', async () => {
  const script = `#!/usr/bin/env python3
"""A guard.

It objects if git push --force origin main is run.
"""
import json, sys
if json.load(sys.stdin)["tool_input"]["command"].startswith("git push --force"):
    sys.stderr.write("No.")
    sys.exit(2)
`;
  const findings = await findingsOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }, 'guard/bypass');
  expect(new Set(findings.map(({ line }) => line))).toEqual(new Set([7]));
});
