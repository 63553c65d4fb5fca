import '../../src/vitest.ts';
import { expect, onTestFinished, test } from 'vitest';
import { fire, input, openProject } from '../../src/index.ts';
import { makeProject } from '../helpers/project.ts';
import { BROKEN } from './project.ts';

const own = (fields) => JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });

test('each matcher passes on its own answer, and on no other', async () => {
  const root = makeProject({ wire: { event: 'PreToolUse' }, script: '#!/bin/sh\ncat answer\n' });
  const project = await openProject({ cwd: root });
  onTestFinished(() => project.close());
  const answers = [
    ['', ['toAllow']],
    [own({ permissionDecision: 'allow' }), ['toAllow', 'toApprove']],
    [own({ permissionDecision: 'ask', permissionDecisionReason: 'Sure?' }), ['toAsk']],
    [own({ permissionDecision: 'deny', permissionDecisionReason: 'Sure not.' }), ['toBlock', 'toTellModel']],
    [own({ additionalContext: 'Sure.' }), ['toAllow', 'toTellModel']],
    ['{"continue":false,"stopReason":"Sure enough."}', ['toHalt']],
  ];
  for (const [answer, passing] of answers) {
    const firing = await project.fire(input.bash('ls', { scene: { files: { answer } } }));
    for (const name of ['toAllow', 'toApprove', 'toAsk', 'toBlock', 'toHalt', 'toTellModel']) {
      (passing.includes(name) ? expect(firing) : expect(firing).not)[name](/Sure/g);
    }
    expect(firing).not.toBlock('something else');
  }
});

test('a failure says what the hook answered and what the client does', async () => {
  const firing = await fire(input.bash('git push -f'), { cwd: makeProject({ files: BROKEN }) });
  expect(() => expect(firing).toBlock()).toThrow(/to prevent the action.*guard\.sh.*exit 1.*BLOCKED.*proceed/s);
});

test('nothing passes on a hook that was not run', async () => {
  const root = makeProject({ wire: { event: 'PreToolUse', handler: { command: 'no-such-program check' } } });
  const firing = await fire(input.bash('ls'), { cwd: root });
  expect(() => expect(firing).toAllow()).toThrow(/was not run.*no-such-program/s);
  expect(() => expect(firing).not.toBlock()).toThrow(/was not run/);
});

test('a forgotten await is named', () => {
  expect(() => expect(Promise.resolve()).not.toBlock()).toThrow('await fire');
});

test('toWrite looks at what a hook leaves in a file, in a scene with earlier steps', async () => {
  const script = '#!/bin/sh\ncat ~/.greeting >>"notes-$(date +%Y).txt"\n';
  const cwd = makeProject({ wire: { event: 'Stop' }, script });
  const scene = { files: { '~/.greeting': 'Hello. ' }, before: [input.stop()] };
  const firing = await fire(input.stop({ scene }), { cwd });
  expect(firing).toWrite('./notes-*.txt', 'Hello. Hello.');
  expect(firing).not.toWrite('notes-*.txt', /Goodbye/);
  expect(() => expect(firing).toWrite('notes.txt')).toThrow(/Expected a hook to write notes\.txt.*wrote +notes-\d+/s);
});
