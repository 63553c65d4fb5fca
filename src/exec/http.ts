import { once } from 'node:events';
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { isIPv4, type LookupFunction } from 'node:net';
import { homedir } from 'node:os';
import { withFolders } from '../inputs/paths.ts';
import type { Answer, Handler, Payload } from '../protocol/types.ts';
import { LIMITS } from '../sandbox/limits.ts';
import { type Execution, HOME, PROJECT } from '../sandbox/types.ts';
import { timerMs } from '../support/system/processes.ts';

export interface HttpExecution extends Execution {
  /** Why the response says nothing about the hook: no server is there, or it wants a token that we never send. */
  obstacle?: string;
}

const VARIABLE = /\$\{\w+\}|\$\w+/g;

/** Why an `http` handler is left alone. Undefined where it may be sent inputs. */
export function whyNotContacted({ url = '' }: Handler, optedIn: boolean | undefined): string | undefined {
  if (!isLoopback(url)) return 'an http hook is contacted only on loopback';
  return optedIn ? undefined : 'an http hook is contacted only with --http';
}

/** Posts a payload as the client does. A 2xx response is exit 0 with its body as stdout; anything else is exit 1. */
export async function postToHook(
  handler: Handler,
  payload: Payload,
  { root, timeoutMs }: { root: string; timeoutMs: number },
): Promise<HttpExecution> {
  const refusal = whyNotContacted(handler, true);
  if (refusal) throw new Error(refusal);
  const started = performance.now();
  const body = JSON.stringify(withFolders(payload, { project: root, home: homedir() }));
  const outcome = await exchange(handler, body, AbortSignal.timeout(timerMs(timeoutMs)));
  const known = Object.entries({ [PROJECT]: root, [HOME]: homedir() }).filter(([, path]) => path.length > 1);
  const stdout = known.reduce((text, [name, path]) => text.replaceAll(path, name), outcome.stdout ?? '');
  const failure: Omit<Answer, 'stdout'> = { exitCode: 1, stderr: '', timedOut: false };
  return { ...failure, ...outcome, stdout, ms: performance.now() - started, written: [], calls: [] };
}

async function exchange(handler: Handler, body: string, signal: AbortSignal): Promise<Partial<HttpExecution>> {
  const { url = '', headers: given = {} } = handler;
  const blanked = Object.entries(given).map(([name, value]) => [name, value.replace(VARIABLE, '')]);
  const headers = { 'content-type': 'application/json', ...Object.fromEntries(blanked) };
  const send = new URL(url).protocol === 'https:' ? secureRequest : plainRequest;
  try {
    const request = send(url, { method: 'POST', headers, signal, agent: false, lookup: loopbackOnly }).end(body);
    // Once the response has begun, a failure shows on the response.
    request.on('error', () => {});
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300) return await readBody(response);
    response.destroy();
    const lacksToken =
      (status === 401 || status === 403) && Object.values(given).some((value) => value.match(VARIABLE));
    const obstacle = lacksToken ? `the server answered ${status}, and variables in headers are sent empty` : undefined;
    return { stderr: `HTTP ${status}`, obstacle };
  } catch (error) {
    if (signal.aborted) return { timedOut: true };
    const { code = 'no response' } = error as NodeJS.ErrnoException;
    const hungUp = code === 'ECONNRESET' || code === 'EPIPE';
    return { stderr: code, obstacle: hungUp ? undefined : `${new URL(url).host} cannot be reached (${code})` };
  }
}

async function readBody(response: IncomingMessage): Promise<Partial<Execution>> {
  let stdout = '';
  for await (const chunk of response.setEncoding('utf8')) {
    stdout += chunk;
    if (stdout.length > LIMITS.outputBytes) return { stoppedBy: 'output-flood' };
  }
  return { exitCode: 0, stdout };
}

export function isLoopback(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, hostname } = new URL(url);
  const local = hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'));
  return local && (protocol === 'http:' || protocol === 'https:');
}

/** The only name that gets here is `localhost`, and no resolver is asked about it. */
const loopbackOnly: LookupFunction = (_name, { all }, found) => {
  const addresses = [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ];
  if (all) found(null, addresses);
  else found(null, '127.0.0.1', 4);
};
