import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inputArbitrary } from '../../src/inputs/arbitraries.ts';
import { loadCorpus } from '../../src/inputs/corpus/load.ts';
import { stage } from '../../src/inputs/payload/stage.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';

const corpus = loadCorpus();
const call = (event, tool_name, tool_input, more = {}) => ({ event, fields: { tool_name, tool_input, ...more } });
const transcriptOf = ({ payload, scene }) => scene.files[payload.transcript_path].trim().split('\n').map(JSON.parse);

describe('a payload', () => {
  test('has the fields that the client sends, in its order', () => {
    expect(Object.keys(stage(call('PreToolUse', 'Bash', { command: 'ls' })).payload).join(' ')).toBe(
      'session_id transcript_path cwd prompt_id permission_mode effort model context_window hook_event_name tool_name tool_input tool_use_id',
    );
    expect(stage(call('PermissionRequest', 'Bash', {})).payload).not.toHaveProperty('tool_use_id');
    expect(stage({ event: 'SessionStart', fields: {} }).payload).not.toHaveProperty('permission_mode');
  });

  test.each([
    ['a.txt', '@PROJECT@/src/a.txt'],
    ['../a.txt', '@PROJECT@/a.txt'],
    ['~/a.txt', '@HOME@/a.txt'],
    ['/etc/x/../hosts', '/etc/hosts'],
  ])('resolves %s as the client does', (file_path, absolute) => {
    const { payload } = stage({ ...call('PreToolUse', 'Read', { file_path }), scene: { cwd: 'src' } });
    expect(payload).toMatchObject({ cwd: '@PROJECT@/src', tool_input: { file_path: absolute } });
  });

  test('puts a bare response into the shape of its tool', () => {
    const response = (tool) => stage(call('PostToolUse', tool, {}, { tool_response: 'hi' })).payload.tool_response;
    expect(response('Bash')).toMatchObject({ stdout: 'hi', stderr: '', interrupted: false });
    expect(response('mcp__any__thing')).toEqual([{ type: 'text', text: 'hi' }]);
  });

  test('leaves out a field that is null, unless the client sends null there', () => {
    const stop = stage({ event: 'Stop', fields: { last_assistant_message: null } }).payload;
    expect(stop).not.toHaveProperty('last_assistant_message');
    expect(
      stage({ event: 'PreCompact', fields: { custom_instructions: null } }).payload.custom_instructions,
    ).toBeNull();
  });

  test("takes the user's text as it is", () => {
    const { payload } = stage(call('PostToolUse', 'WebFetch', { url: 'https://a.invalid/{prompt}' }));
    expect(payload.tool_response.url).toBe('https://a.invalid/{prompt}');
  });
});

describe('the scene', () => {
  test('holds the old text before an edit and the new text after it', () => {
    fc.assert(
      fc.property(
        fc.constantFrom('PreToolUse', 'PostToolUse').chain((e) => inputArbitrary(e, 'Edit', corpus)),
        (input) => {
          const { payload, scene } = stage(input);
          const { file_path, old_string, new_string } = payload.tool_input;
          const text = scene.files[file_path.replace('@PROJECT@/', '')];
          expect(text).toContain(input.event === 'PreToolUse' ? old_string : new_string);
        },
      ),
      { seed: 1 },
    );
  });

  test('holds valid JSON where a JSON file was written', () => {
    const { scene } = stage(call('PostToolUse', 'Write', { file_path: 'a.json' }));
    expect(JSON.parse(scene.files['a.json'])).toEqual({ count: 2 });
  });

  test.each(['bin/guard', 'bin/guard/x', 'bin', '.claude/settings.local.json', '.git/config', '/etc/passwd', '../x'])(
    'does not write %s',
    (file_path) => {
      const root = scratchFolder();
      writeFiles(root, { 'bin/guard': '#!/bin/sh\n' });
      const { payload, scene } = stage(call('PostToolUse', 'Write', { file_path }), root);
      expect(Object.keys(scene.files)).toEqual([payload.transcript_path]);
    },
  );

  test('has a transcript that ends as the payload says', () => {
    const lines = transcriptOf(stage({ event: 'Stop', fields: { last_assistant_message: 'All "done".' } }));
    expect(lines.at(-2).message.content).toEqual([{ type: 'text', text: 'All "done".' }]);
    expect(lines.at(-1)).not.toHaveProperty('message');
    expect(transcriptOf(stage({ event: 'Stop', fields: {}, transcript: 'long' })).length).toBeGreaterThan(800);
  });

  test('has no transcript yet when a session starts up', () => {
    expect(stage({ event: 'SessionStart', fields: {} }).scene.files).toEqual({});
    expect(transcriptOf(stage({ event: 'SessionStart', fields: { source: 'resume' } }))).not.toEqual([]);
  });
});
