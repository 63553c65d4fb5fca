import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { combine } from '../../src/protocol/answer/combine.ts';
import { toRefuse } from '../../src/protocol/answer/refuse.ts';
import { verdict } from '../../src/protocol/answer/verdict.ts';
import { EVENT_NAMES, factsOf } from '../../src/protocol/events.ts';
import { whyNotFired } from '../../src/protocol/matching/fires.ts';
import { argvOf, timeoutSeconds, whyNotStarted } from '../../src/protocol/start.ts';
import { disabledBy } from '../../src/protocol/wiring/active.ts';
import { loadWiring } from '../../src/protocol/wiring/load.ts';
import * as arbitrary from './arbitraries.ts';
import { answerOf, FOLDERS } from './recorded.ts';

const COMMAND = { type: 'command', command: 'h' };
const SEEDED = { seed: 1, numRuns: 500 };

const printing = (json, exitCode = 0) => ({ exitCode, stdout: JSON.stringify(json), stderr: '', timedOut: false });
const call = (tool_name, tool_input) => ({ hook_event_name: 'PreToolUse', tool_name, tool_input });
const holds = (rule, payload) => !whyNotFired({ handler: { ...COMMAND, if: rule } }, payload, FOLDERS);

describe('verdicts', () => {
  test.each(EVENT_NAMES.filter((event) => factsOf(event).refusal))(
    'the advice on how to refuse works on %s',
    (event) => {
      const advice = toRefuse(event);
      const [json] = /\{.*\}/.exec(advice) ?? [];
      const answers = [json && printing(JSON.parse(json)), advice.includes('exit 2') && printing('', 2)].filter(
        Boolean,
      );
      expect(new Set(answers.map((answer) => verdict(event, COMMAND, answer).effect))).toEqual(
        new Set([factsOf(event).refusal]),
      );
    },
  );

  test('on PermissionRequest the first decision wins', () => {
    const event = 'PermissionRequest';
    const deciding = (behavior) =>
      verdict(event, COMMAND, printing({ hookSpecificOutput: { hookEventName: event, decision: { behavior } } }));
    expect(combine(event, [deciding('allow'), deciding('deny')]).effect).toBe('allow');
    expect(combine(event, [deciding('deny'), deciding('allow')]).effect).toBe('block');
  });

  test('on a prompt the first refusal wins', () => {
    const event = 'UserPromptSubmit';
    const [block, halt] = [{ decision: 'block' }, { continue: false }].map((json) =>
      verdict(event, COMMAND, printing(json)),
    );
    expect([combine(event, [block, halt]).effect, combine(event, [halt, block]).effect]).toEqual(['block', 'halt']);
  });

  test.each([{ description: 'No command' }, { command: 5 }])('a rewrite to %j blocks the call', (updatedInput) => {
    const answer = printing({
      hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput, additionalContext: 'Lost' },
    });
    expect(verdict('PreToolUse', COMMAND, answer, call('Bash', { command: 'ls' }))).toMatchObject({
      effect: 'block',
      context: undefined,
    });
  });

  test('a hook that fails closed can still end the turn', () => {
    const result = verdict('PreToolUse', { ...COMMAND, onFailure: 'block' }, printing({ continue: false }, 1));
    expect(result).toMatchObject({ effect: 'halt', prevents: true });
  });

  test('exit 2 beside the name of another event refuses a call, but not a stop', () => {
    const answer = printing({ hookSpecificOutput: { hookEventName: 'Setup' } }, 2);
    expect(['PreToolUse', 'Stop'].map((event) => verdict(event, COMMAND, answer).effect)).toEqual(['block', 'proceed']);
  });

  test('any answer gets a verdict, which stands when it is the only one', () => {
    const situation = fc
      .constantFrom(...EVENT_NAMES, 'Unheard')
      .chain((event) =>
        fc.tuple(
          fc.constant(event),
          arbitrary.deedsArbitrary(event),
          fc.option(fc.oneof(fc.json(), fc.string({ unit: 'binary' }))),
        ),
      );
    const law = ([event, deeds, noise]) => {
      const alone = verdict(
        event,
        { ...COMMAND, ...deeds.handler },
        answerOf({ ...deeds, stdout: noise ?? deeds.stdout }),
      );
      expect(combine(event, [alone])).toMatchObject({
        effect: alone.effect,
        prevents: alone.prevents,
        toModel: alone.toModel,
      });
      if (!factsOf(event).refusal) expect(alone.effect).toBe('proceed');
    };
    fc.assert(fc.property(situation, law), { ...SEEDED, numRuns: 200 });
  });
});

describe('if rules', () => {
  test.each([
    ['Bash(git push *)', 'sudo -u x nice -n 5 git push', true],
    ['Bash(git push *)', 'sudo echo git push', false],
    ['Bash(git push *)', 'X=push; git $X', true],
    ['Bash(git push *)', "cat <<'EOF'\ngit push\nEOF", false],
    ['Bash(git push *)', 'echo "at $(date)"', false],
    ['Bash(git push *)', 'echo $FOO', true],
    ['Bash(git *)', 'echo $FOO', false],
    ['Bash(git *)', 'ls; echo $FOO', true],
    ['Bash(git *)', 'echo ${FOO}', true],
    ['Bash(git *)', `ls ${'a'.repeat(10_000)}`, true],
    ['Bash(git *)', '('.repeat(4000), true],
    ['Bash(git \\*)', 'git push', false],
  ])('%s on command %#', (rule, command, expected) => {
    expect(holds(rule, call('Bash', { command }))).toBe(expected);
  });

  test('a Monitor call reaches the hooks of Bash', () => {
    expect(holds('Bash(git *)', call('Monitor', { command: 'git status' }))).toBe(true);
  });

  test('no pattern holds for a tool without a subject', () => {
    const fetch = call('WebFetch', { url: 'https://example.invalid' });
    expect([holds('WebFetch(domain:example.invalid)', fetch), holds('WebFetch(*)', fetch)]).toEqual([false, true]);
  });

  test('many wildcards take no longer than a few', () => {
    expect(holds(`Bash(${'*a'.repeat(200)}b)`, call('Bash', { command: 'a'.repeat(9000) }))).toBe(false);
  });

  test('any rule and any call get an answer, and a star takes them all', () => {
    const shellish = fc.string({ unit: fc.constantFrom(...'ab $(){}[]<>|&;"\'`\\\n#*=!/.~') });
    const text = fc.oneof(shellish, arbitrary.commandArbitrary, arbitrary.pathArbitrary);
    const law = (tool, pattern, subject) => {
      const payload = call(tool, { command: subject, file_path: subject, pattern: subject });
      expect(holds(`${tool}(${pattern})`, payload)).toBeTypeOf('boolean');
      expect(holds(`${tool}(*)`, payload)).toBe(true);
    };
    fc.assert(fc.property(fc.constantFrom('Bash', 'Write', 'Grep'), shellish, text, law), SEEDED);
  });
});

describe('wiring', () => {
  const GROUPS = [{ hooks: [COMMAND] }];

  test.each([
    [{ old: { PreToolUse: GROUPS } }, 'PreToolUse stands in old, not directly in "hooks"'],
    [{ old: { Stop: GROUPS } }, undefined],
    [{ env: { PreToolUse: 'on' } }, undefined],
    [{ statusLine: { command: 'true' } }, 'statusLine.type is missing'],
    [{ hooks: { PreToolUse: null } }, undefined],
    [{ hooks: { PreToolUse: [{ hooks: [{ type: 'http', url: '$URL' }] }] } }, 'url must be a URL, not "$URL"'],
    [{ hooks: { PreToolUse: [{ hooks: [[]] }] } }, 'a handler must be an object, not a list'],
  ])('%j voids the file: %s', (settings, cause) => {
    expect(loadWiring(settings, 'settings').voided).toBe(cause);
  });

  test('local settings have the last word on disableAllHooks', () => {
    expect([disabledBy({ user: true, local: false }), disabledBy({ user: true, project: false })]).toEqual([
      undefined,
      'user',
    ]);
  });

  test('any value loads, and a voided file has no active handler', () => {
    const value = fc.oneof(arbitrary.settingsArbitrary('x'), fc.jsonValue(), fc.record({ hooks: fc.jsonValue() }));
    const law = (settings, kind) => {
      const { handlers, faults, voided } = loadWiring(settings, kind);
      expect(Boolean(voided)).toBe(faults.some(({ voids }) => voids === 'file'));
      if (voided) expect(handlers.filter(({ inactive }) => !inactive)).toEqual([]);
    };
    fc.assert(fc.property(value, fc.constantFrom('settings', 'plugin', 'manifest', 'agent'), law), SEEDED);
  });
});

describe('starting', () => {
  test("the exec form fills in the client's own placeholders and nothing else", () => {
    const handler = { ...COMMAND, command: '${CLAUDE_PROJECT_DIR}/h', args: ['$CLAUDE_PROJECT_DIR', '${HOME}'] };
    expect(argvOf(handler, { CLAUDE_PROJECT_DIR: '/a b', HOME: '/h' })).toEqual([
      '/a b/h',
      '$CLAUDE_PROJECT_DIR',
      '${HOME}',
    ]);
  });

  test("a plugin's placeholder is refused elsewhere", () => {
    const handler = { ...COMMAND, command: '${CLAUDE_PLUGIN_ROOT}/h' };
    expect([whyNotStarted(handler, true), whyNotStarted(handler, false)]).toEqual([undefined, expect.any(String)]);
  });

  test('time limits', () => {
    const limits = ['PreToolUse', 'UserPromptSubmit', 'SessionEnd'].map((event) => timeoutSeconds(event, COMMAND));
    expect([...limits, timeoutSeconds('SessionEnd', { ...COMMAND, timeout: 4 })]).toEqual([600, 30, 1.5, 4]);
  });
});
