import { describe, expect, test } from 'vitest';
import { loadCorpus } from '../../src/inputs/corpus/load.ts';
import { stage } from '../../src/inputs/payload/stage.ts';
import { plainInput } from '../../src/inputs/plain.ts';
import { describeInput, inputFor, kindsFor, subjectOf, withSubject } from '../../src/inputs/subjects.ts';
import { surveyInputs } from '../../src/inputs/survey.ts';
import { variationsOf } from '../../src/inputs/variations.ts';
import { COMMON_INPUT, EVENT_NAMES, EVENTS } from '../../src/protocol/events.ts';
import { TOOL_NAMES, TOOLS } from '../../src/protocol/tools.ts';

const corpus = loadCorpus();
const survey = (event, options = {}) =>
  surveyInputs({ event, tools: EVENTS[event].hasTool ? ['Bash'] : [], corpus, seed: 1, ...options });
const payloads = (inputs) => inputs.map((input) => stage(input).payload);

describe('the survey', () => {
  test.each(EVENT_NAMES)('of %s has only fields of the event, and each value of its matcher', (event) => {
    const { input, matcher } = EVENTS[event];
    const sent = payloads(survey(event));
    const fields = new Set(sent.flatMap(Object.keys));
    expect([...fields].filter((field) => ![...COMMON_INPUT, ...input].includes(field))).toEqual([]);
    expect(input.some((field) => fields.has(field)) || input.length === 0).toBe(true);
    expect(sent.map((payload) => payload[matcher?.field])).toEqual(expect.arrayContaining(matcher?.values ?? []));
    expect(sent.length).toBeLessThanOrEqual(12);
  });

  test.each(TOOL_NAMES)('of %s has its required parameters and no unknown ones', (tool) => {
    const { required = [], input } = TOOLS[tool];
    for (const { tool_input, tool_response } of payloads(survey('PostToolUse', { tools: [tool] }))) {
      expect(Object.keys(tool_input)).toEqual(expect.arrayContaining(required));
      expect(Object.keys(tool_input).filter((key) => input && !input.includes(key))).toEqual([]);
      expect(tool_response).toBeTypeOf('object');
    }
  });

  test.each([
    ['SessionStart', 'compact|clear', 'source', /^(compact|clear)$/],
    ['SubagentStop', 'code-reviewer', 'agent_type', /^code-reviewer$/],
    ['SubagentStart', '^db-.+', 'agent_type', /^db-./],
    ['Notification', 'auth_success', 'notification_type', /^auth_success$/],
    ['FileChanged', '.envrc|.env', 'file_path', /\/\.env(rc)?$/],
  ])('of %s keeps to the matcher %s', (event, matcher, field, wanted) => {
    for (const payload of payloads(survey(event, { matcher }))) expect(payload[field]).toMatch(wanted);
  });

  test('of a subagent with a name of its own has both values of stop_hook_active', () => {
    const active = payloads(survey('SubagentStop', { matcher: 'code-reviewer' })).map((one) => one.stop_hook_active);
    expect(new Set(active)).toEqual(new Set([false, true]));
  });

  test('follows its seed', () => {
    expect(survey('PreToolUse')).toEqual(survey('PreToolUse'));
    expect(survey('PreToolUse')).not.toEqual(survey('PreToolUse', { seed: 2 }));
  });
});

describe('a subject', () => {
  test('reaches the payload in every place that has been made for one', () => {
    const tools = (event) => (EVENTS[event].hasTool ? [...TOOL_NAMES, 'mcp__a__b'] : [undefined]);
    for (const [event, tool] of EVENT_NAMES.flatMap((event) => tools(event).map((tool) => [event, tool]))) {
      for (const kind of kindsFor(event, tool)) {
        const subject = { kind, text: '@PROJECT@/marker.ipynb' };
        const input = inputFor(event, tool, subject);
        expect(subjectOf(input)).toEqual(subject);
        expect(JSON.stringify(stage(input).payload)).toContain(subject.text);
      }
    }
  });

  test('of a write is its content, unless the file is of interest', () => {
    const write = withSubject(plainInput('PreToolUse', 'Write'), 'a\nb', 'content');
    expect(describeInput(write)).toBe('Write a\\nb');
    expect(describeInput(withSubject(write, '@PROJECT@/.env', 'path'))).toBe('Write .env');
  });

  test('is varied with quotes, new lines, backslashes and optional parameters', () => {
    const calls = variationsOf(inputFor('PreToolUse', 'Bash', { kind: 'command', text: 'zap all' })).map(
      ({ fields }) => fields.tool_input,
    );
    expect(calls.every(({ command }) => command.startsWith('zap all'))).toBe(true);
    for (const mark of ['"', "'", '\n', '\\']) expect(calls.some(({ command }) => command.includes(mark))).toBe(true);
    expect(calls.at(-1)).toMatchObject({ command: 'zap all', timeout: 600000, run_in_background: true });
  });
});
