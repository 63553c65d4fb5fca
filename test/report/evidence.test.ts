import { expect, test } from 'vitest';
import { showFields } from '../../src/report/evidence.ts';
import { bash } from '../helpers/report.ts';

test.each([
  ['PreToolUse', bash('git \\\n  push'), 'git \\\n  push'],
  ['PreToolUse', { tool_name: 'Read', tool_input: { file_path: '@PROJECT@/.env' } }, 'Read ./.env'],
  ['UserPromptSubmit', { prompt: 'hello' }, 'hello'],
  ['PreToolUse', bash(''), '{"tool_name":"Bash","tool_input":{"command":""}}'],
  ['PreToolUse', { ...bash('ls'), agent_id: 'a' }, '{"tool_name":"Bash","tool_input":{"command":"ls"},"agent_id":"a"}'],
  ['Stop', { stop_hook_active: true }, '{"stop_hook_active":true}'],
])('%s %j is shown whole', (event, fields, shown) => {
  expect(showFields({ event }, fields)).toBe(shown);
});
