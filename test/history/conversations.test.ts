import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Conversations } from '../../src/history/conversations.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';
import { bash, callLine, conversation, recordOf } from './support.ts';

const ROOT = '/srv/mön projet';

afterEach(() => vi.unstubAllEnvs());

function homeWith(files) {
  const home = scratchFolder();
  writeFiles(home, files);
  vi.stubEnv('HOME', home);
  return home;
}

async function read(root = ROOT) {
  const conversations = new Conversations(root);
  const calls = [];
  for await (const call of conversations.calls()) calls.push(call);
  const { found, skippedLines } = conversations;
  return { calls, commands: calls.map(({ input }) => input.command), found, skippedLines };
}

test('it reads what started in the project or below, and not in a folder whose name is alike', async () => {
  const starting = (cwd, name) => ({ [recordOf(cwd, `${name}.jsonl`)]: conversation(cwd, [bash(name)]) });
  homeWith({
    ...starting(ROOT, 'top'),
    ...starting(`${ROOT}/api`, 'below'),
    ...starting(`${ROOT}-2`, 'longer'),
    ...starting('/srv/mün/projet', 'same-name'),
    ...starting('/srv', 'above'),
  });
  expect(await read()).toMatchObject({ commands: ['top', 'below'], found: 2 });
});

test('CLAUDE_CONFIG_DIR takes the place of ~/.claude', async () => {
  const home = homeWith({
    [recordOf(ROOT)]: conversation(ROOT, [bash('home')]),
    [`other/${recordOf(ROOT)}`]: conversation(ROOT, [bash('other')]),
  });
  vi.stubEnv('CLAUDE_CONFIG_DIR', join(home, 'other/.claude'));
  expect((await read()).commands).toEqual(['other']);
});

test('torn lines and odd records are passed over, with a BOM and CRLF', async () => {
  const line = (command) => callLine(ROOT, bash(command));
  const odd = ['null', '{"type":"assistant","message":{"content":[null,{"type":"tool_use","name":5}]}}', ''];
  const text = [line('a'), `${line('torn').slice(0, 150)}\n`, '\0\0\0\n', `${odd.join('\n')}\n`, line('é'), '{"mess'];
  homeWith({ [recordOf(ROOT)]: `\uFEFF${text.join('').replaceAll('\n', '\r\n')}` });
  expect(await read()).toMatchObject({ commands: ['a', 'é'], skippedLines: 4 });
});

test('a call that a resumed conversation repeats counts once', async () => {
  const first = conversation(ROOT, [bash('a')]);
  homeWith({
    [recordOf(ROOT, '1.jsonl')]: first,
    [recordOf(ROOT, '2.jsonl')]: first + conversation(ROOT, [bash('a')]),
  });
  expect((await read()).commands).toEqual(['a', 'a']);
});

test('a large conversation is streamed, and a line past the limit is passed over', async () => {
  const home = homeWith({ [recordOf(ROOT)]: '' });
  const add = (text) => appendFileSync(join(home, recordOf(ROOT)), text);
  const commands = Array.from({ length: 5000 }, (_, index) => `echo ${'é'.repeat(index % 700)} ${index}`);
  add(conversation(ROOT, commands.map(bash)));
  for (let mebibytes = 0; mebibytes < 65; mebibytes++) add(Buffer.alloc(2 ** 20, 'x'));
  add(`"}\n${callLine(ROOT, bash('last')).trimEnd()}`);

  const conversations = new Conversations(ROOT);
  const calls = conversations.calls();
  expect((await calls.next()).value.input.command).toBe(commands[0]);
  expect(conversations.filesRead).toBe(0);
  await calls.return(undefined);
  expect(await read()).toMatchObject({ commands: [...commands, 'last'], skippedLines: 1 });
});
