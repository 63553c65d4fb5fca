import { expect, onTestFinished, test, vi } from 'vitest';
import { postToHook, whyNotContacted } from '../../src/exec/http.ts';
import { verdict } from '../../src/protocol/answer/verdict.ts';
import { hookServer } from '../helpers/hook-server.ts';

const PAYLOAD = { hook_event_name: 'PreToolUse', tool_name: 'Read', tool_input: { file_path: '@PROJECT@/.env' } };
const BLOCK = '{"decision":"block","reason":"No."}';

const post = (url, handler = {}, timeoutMs = 60_000) =>
  postToHook({ type: 'http', url, ...handler }, PAYLOAD, { root: '/srv/my "app"', timeoutMs });

test.each([
  [200, BLOCK, 'block', false],
  [200, '', 'proceed', false],
  [200, 'OK', 'proceed', true],
  [403, BLOCK, 'proceed', true],
])('status %i with the body %j', async (status, body, effect, isError) => {
  const { url } = await hookServer((response) => response.writeHead(status).end(body));
  const answer = await post(url);
  const result = verdict('PreToolUse', { type: 'http', url }, answer);
  expect([result.effect, Boolean(result.error), answer.obstacle]).toEqual([effect, isError, undefined]);
  expect(verdict('PreToolUse', { type: 'http', url, onFailure: 'block' }, answer).prevents).toBe(body !== '');
});

test('the server gets real paths, and headers without values from the environment', async () => {
  vi.stubEnv('HOOK_TOKEN', 'made-up-token');
  onTestFinished(() => vi.unstubAllEnvs());
  const { url, received } = await hookServer((response) => response.writeHead(401).end());
  const headers = { authorization: 'Bearer $HOOK_TOKEN', 'x-both': 'a${HOOK_TOKEN}b' };
  const answer = await post(url.replace('127.0.0.1', 'localhost'), { headers, allowedEnvVars: ['HOOK_TOKEN'] });
  expect(received[0].payload.tool_input.file_path).toBe('/srv/my "app"/.env');
  expect(received[0].headers).toMatchObject({ authorization: 'Bearer', 'x-both': 'ab' });
  expect(answer.obstacle).toMatch(/401/);
});

test('a redirect is not followed', async () => {
  const target = await hookServer((response) => response.end(BLOCK));
  const { url } = await hookServer((response) => response.writeHead(307, { location: target.url }).end());
  expect(await post(url)).toMatchObject({ exitCode: 1, stderr: 'HTTP 307' });
  expect(target.received).toEqual([]);
});

test('a response that never ends runs out of time', async () => {
  const { url } = await hookServer((response) => response.write('{'));
  expect(await post(url, {}, 200)).toMatchObject({ timedOut: true, stdout: '' });
});

test('a flood is cut off', async () => {
  const { url } = await hookServer((response) => response.end('x'.repeat(17 * 1024 * 1024)));
  expect(await post(url)).toMatchObject({ stoppedBy: 'output-flood', stdout: '' });
});

test('a server that is not there is an obstacle, and no answer', async () => {
  const { url, close } = await hookServer((response) => response.end());
  await close();
  expect((await post(url)).obstacle).toMatch(/cannot be reached \(ECONNREFUSED\)/);
});

test.each([
  ['http://127.0.0.1:9/a', true],
  ['https://localhost/a', true],
  ['http://[::1]:9', true],
  ['http://127.0.0.1.example.invalid', false],
  ['http://localhost@example.invalid', false],
  ['file://localhost/a', false],
  ['nonsense', false],
])('%s may be contacted: %s', (url, allowed) => {
  expect(whyNotContacted({ type: 'http', url }, true) === undefined).toBe(allowed);
  expect(whyNotContacted({ type: 'http', url }, false)).toBeDefined();
});
