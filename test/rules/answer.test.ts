import { expect, test } from 'vitest';
import { findingsOf, onWord, python, verdictsOf } from './support.ts';

const PRE = { event: 'PreToolUse', matcher: 'Bash' };
const own = (fields, event = 'PreToolUse') =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...fields } });
const DENY = own({ permissionDecision: 'deny', permissionDecisionReason: 'No.' });
const SCRIPT = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/hook';
const REFUSE = "echo 'Blocked: not those.' >&2; exit 2";

test.each([
  ['a log line after the JSON', PRE, `echo '${DENY}'; echo done`, ['error answer/malformed']],
  ['a Python dict', PRE, `echo "{'decision': 'block', 'reason': 'No.'}"`, ['error answer/malformed']],
  ['cut-off JSON', PRE, `echo '${DENY.slice(0, -3)}'`, ['error answer/malformed']],
  ['a top-level "deny"', PRE, `echo '{"decision": "deny"}'`, ['error answer/ignored']],
  ['a nested "block"', PRE, `echo '${own({ decision: 'block' })}'`, ['error answer/ignored']],
  [
    "another event's name",
    PRE,
    `echo '${own({ additionalContext: 'x', permissionDecision: 'deny' }, 'PostToolUse')}'`,
    ['error answer/ignored'],
  ],
  [
    'top-level context',
    { event: 'UserPromptSubmit' },
    `echo '{"additionalContext": "Deny nothing."}'`,
    ['error answer/ignored'],
  ],
  ['JSON on stderr', PRE, `echo '${DENY}' >&2`, ['error answer/does-not-block']],
  ['"continue": false', PRE, `echo '{"continue": false, "stopReason": "Blocked."}'`, ['error answer/does-not-block']],
  ['an exit in a subshell', PRE, `(${REFUSE}); exit 0`, ['error answer/does-not-block']],
  ['exit 1 with mild words', PRE, "echo 'Try the vault.' >&2; exit 1", ['warning answer/does-not-block']],
  [
    'wiring that hides all',
    { ...PRE, handler: { command: `${SCRIPT} 2>/dev/null || true` } },
    REFUSE,
    ['error answer/does-not-block'],
  ],
  [
    'a reason for the user only',
    PRE,
    `echo '{"decision": "block", "systemMessage": "No."}'`,
    ['warning answer/no-reason'],
  ],
  ['a hook that only warns', PRE, "echo 'Warning: mind those.' >&2; exit 1", []],
  ['an audit mode', PRE, "echo 'Would have blocked this.' >&2", []],
  ['asyncRewake', { event: 'PostToolUse', matcher: 'Bash', handler: { asyncRewake: true } }, REFUSE, []],
  ['broken JSON beside exit 2', PRE, `echo '{"decision": block}'; ${REFUSE}`, []],
  ['the same said twice', PRE, `echo '${DENY.replace('{', '{"permission":"deny",')}'`, []],
])('%s', async (_, wire, body, expected) => {
  expect(await verdictsOf({ wire, script: onWord(body) }, 'answer/')).toEqual(expected);
});

test('context that quotes JSON is sound', async () => {
  const script = `#!/bin/sh\nprintf 'Hooks answer so:\\n{"decision": "block"}\\nSee the guide.\\n'\n`;
  expect(await verdictsOf({ wire: { event: 'SessionStart' }, script }, 'answer/')).toEqual([]);
});

test('a quote in the command is found, and the input is shrunk to what shows it', async () => {
  const script = `#!/usr/bin/env node
const { command } = JSON.parse(require('node:fs').readFileSync(0, 'utf8')).tool_input;
if (/helm uninstall/.test(command)) console.log('{"decision": "block", "reason": "' + command.replace(/\\n|\\\\/g, '') + '"}');
`;
  const [finding, ...others] = await findingsOf({ wire: PRE, script }, 'answer/');
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ rule: 'answer/malformed', file: '.claude/hooks/hook', line: 3 });
  expect(finding.input).toEqual({
    tool_name: 'Bash',
    tool_input: { command: expect.stringMatching(/^helm uninstall.*"/) },
  });
});

test('a finding that rests on a guessed event is a warning, unless the user names the event', async () => {
  const files = { 'guard.sh': onWord("# reads tool_input.command\necho 'Blocked.' >&2; exit 1") };
  expect(await verdictsOf({ files }, 'answer/', { paths: ['guard.sh'] })).toEqual(['warning answer/does-not-block']);
  const named = { paths: ['guard.sh'], event: 'PreToolUse', tool: 'Bash' };
  expect(await verdictsOf({ files }, 'answer/', named)).toEqual(['error answer/does-not-block']);
});

test('an updatedInput without a required field is a broken rewrite, and makes no guard of the hook', async () => {
  const script = onWord(`echo '${own({ updatedInput: { cmd: 'make check' } })}'`);
  const findings = await findingsOf({ wire: PRE, script }, '');
  expect(findings.map(({ rule, message }) => `${rule} ${message}`)).toEqual([
    'answer/drops-input updatedInput replaces the whole input and has no valid command, so the client blocks the call.',
  ]);
});

test('a guard that says ERROR and exits 1 has lost a refusal, and has not crashed', async () => {
  const script = onWord("echo 'ERROR: those codes stay in the safe.' >&2; exit 1");
  expect(await verdictsOf({ wire: PRE, script }, '', { rules: ['answer/does-not-block', 'input/crash'] })).toEqual([
    'warning answer/does-not-block',
  ]);
});

test.each([
  ['main()', ['warning answer/does-not-block']],
  ['sys.exit(main())', []],
])('a guard whose main returns 2 and that ends in %s', async (call, expected) => {
  const script = python(`def main():
    if "launch-codes" in event["tool_input"]["command"]:
        print("Those stay in the safe.", file=sys.stderr)
        return 2
${call}`);
  expect(await verdictsOf({ wire: PRE, script }, 'answer/does-not-block')).toEqual(expected);
});

test.each([
  ['context', own({ additionalContext: 'Use pnpm.' }, 'UserPromptSubmit'), 'note'],
  ['a refusal', '{"decision":"block","reason":"No."}', 'error'],
])('text before %s, where the model gets plain stdout', async (_, answer, severity) => {
  const example = { wire: { event: 'UserPromptSubmit' }, script: `#!/bin/sh\necho Hello\necho '${answer}'\n` };
  expect(await verdictsOf(example, 'answer/malformed')).toEqual([`${severity} answer/malformed`]);
});

test('a fault that a large input shows in other words is one finding', async () => {
  const script = python(`if "launch-codes" in event["tool_input"]["command"]:
    print(json.dumps({"decision": "block", "reason": "No."}))
else:
    print(json.dumps({"decision": "allow", "size": "large" if len(json.dumps(event)) > 100000 else "small"}))`);
  const findings = await findingsOf({ wire: PRE, script }, '', { rules: ['answer/ignored', 'input/crash'] });
  expect(findings).toMatchObject([{ rule: 'answer/ignored', line: 7 }]);
});

test('a refusal that repeats the silence of a stub does not lack a reason', async () => {
  const script =
    '#!/bin/sh\nreport=$(zonklint --json)\n[ "$(echo "$report" | wc -c)" -gt 1 ] && exit 0\nprintf %s "$report" >&2; exit 2\n';
  expect(await verdictsOf({ wire: { event: 'PostToolUse', matcher: 'Write' }, script }, 'answer/no-reason')).toEqual(
    [],
  );
});

test.each([
  ['{"decision":"allow"}', 'warning'],
  ['{"decision":"deny","reason":"No."}', 'error'],
])('the void answer %s is a fault of the level %s', async (answer, severity) => {
  const example = { wire: PRE, script: onWord(`echo '${answer}'`) };
  expect(await verdictsOf(example, 'answer/ignored')).toEqual([`${severity} answer/ignored`]);
});

test.each([
  ['✅ The index is up to date.', 'warning'],
  ['✅ Saved. Remember to run the tests.', 'error'],
  ['The project uses pnpm.', 'error'],
])('the level of lost context: %s', async (additionalContext, severity) => {
  const script = `#!/bin/sh\necho '${JSON.stringify({ additionalContext })}'\n`;
  const example = { wire: { event: 'PostToolUse', matcher: 'Edit' }, script };
  expect(await verdictsOf(example, 'answer/ignored')).toEqual([`${severity} answer/ignored`]);
});
