import { join } from 'node:path';
import fc from 'fast-check';
import { describe, test } from 'vitest';
import { discover } from '../../src/discover/discover.ts';
import { whyNotFired } from '../../src/protocol/matching/fires.ts';
import { duplicateKey } from '../../src/protocol/wiring/active.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';
import { settingsArbitrary } from '../protocol/arbitraries.ts';
import { recorded } from '../protocol/recorded.ts';
import { bash, FOLDERS, generate, someOf, useClient, wordsIn } from './support.ts';

const CALL = bash('touch a.txt');
const EVENTS = ['UserPromptSubmit', 'PreToolUse', 'Stop'];

const play = useClient();

describe('generated settings', () => {
  const files = fc.record(
    {
      '.claude/settings.json': settingsArbitrary('project'),
      '.claude/settings.local.json': settingsArbitrary('local'),
    },
    { requiredKeys: ['.claude/settings.json'] },
  );
  test.for(generate(files, 0.15))('%#', compare);
});

describe('recorded settings', () => {
  const inProject = ({ files, cwd }) => !cwd && Object.keys(files).every((name) => name.startsWith('.claude/settings'));
  test.for(someOf(recorded('settings').filter(inProject), 0.15))('$id', ({ files }, context) =>
    compare(files, context),
  );
});

/** In a turn with one Bash call, the handlers that run are those that discovery and the model say. */
async function compare(given, { expect }) {
  const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  const files = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, textOf(value).replaceAll('/home/user/hooks/', 'echo ')]),
  );
  const root = join(scratchFolder(), 'project');
  writeFiles(root, files);
  const started = new Map(
    discover({ cwd: root })
      .hooks.map(({ wiring }) => wiring)
      .filter(
        (wiring) => !wiring.inactive && EVENTS.includes(wiring.event) && wiring.handler.command?.startsWith('echo '),
      )
      .filter((wiring) => !whyNotFired(wiring, payloadOf(wiring.event), FOLDERS))
      .map(({ event, handler }) => [event + duplicateKey(handler), handler.command.slice('echo '.length).trim()]),
  );
  const { takes } = await play({ steps: [{ prompt: 'Go on.', turns: [CALL] }] }, files);
  expect([...started.values()].sort(), JSON.stringify(given)).toEqual(wordsIn(takes[0]));
}

function payloadOf(event) {
  return { hook_event_name: event, ...(event === 'PreToolUse' && { tool_name: 'Bash', tool_input: CALL.input }) };
}
