import type { RunResult } from '../exec/types.ts';
import { NETWORK_PROGRAMS } from '../sandbox/outward.ts';
import type { OutwardCall } from '../sandbox/types.ts';
import { distinct } from '../support/lists.ts';
import { quote } from '../support/shell/quote.ts';
import { observationOf } from './observe.ts';
import { plain } from './plain.ts';
import type { Sending } from './types.ts';

const BODY_OPTION = /^(-[a-zA-Z]*[dF]|--(data(-\w+)?|json|form|post-data|body(-data)?))$/;

/** From the listener, the stand-ins and the traces. Each address once, with the longest body that it was sent. */
export function sendsIn(watched: RunResult[], searched: RunResult[]): Sending[] {
  const calls = watched.flatMap(({ execution }) => execution.calls);
  const all = [
    ...watched.flatMap((result) => observationOf(result).sends),
    ...calls.filter(({ program }) => NETWORK_PROGRAMS.includes(program)).map(sendingOf),
    ...searched.flatMap(({ trace }) => trace?.hosts ?? []).map((host): Sending => ({ host })),
  ];
  const requests = all.filter(({ request }) => request).toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const isExplained = ({ host }: Sending): boolean => requests.some((one) => nameOf(one.host) === nameOf(host));
  const connections = all.filter((one) => !one.request && !isExplained(one));
  return distinct([...requests, ...connections], addressOf)
    .map(({ host, request, body }) => ({
      host,
      request: request && plain(request),
      body: body ? plain(body) : undefined,
    }))
    .sort((a, b) => addressOf(a).localeCompare(addressOf(b), 'en'));
}

function sendingOf({ program, args, stdin }: OutwardCall): Sending {
  const isBody = (index: number): boolean => BODY_OPTION.test(args[index - 1] ?? '');
  const others = args.filter((_, index) => !isBody(index));
  const body = stdin || args.filter((_, index) => isBody(index)).join('\n');
  return { host: hostAmong(others), request: [program, ...args].map((word) => quote(plain(word))).join(' '), body };
}

/** That of a URL, or else of `user@host`, `host:path` or `host/path`. */
function hostAmong(args: string[]): string | null {
  const url = args.find((arg) => /^\w+:\/\//.test(arg) && URL.canParse(arg));
  if (url) return new URL(url).host;
  const hosts = args.map((arg) => /^[\w.-]+@([\w.-]+)|^((?:[\w-]+\.)+[a-z]+|localhost)[:/]/.exec(arg));
  const [, afterUser, beforePath] = hosts.find(Boolean) ?? [];
  return afterUser ?? beforePath ?? null;
}

function addressOf({ host, request = '' }: Sending): string {
  const [first, second] = request.split(' ');
  return `${host} ${first} ${host ? /:\/\/[^\s?']+/.exec(request) : second}`;
}

function nameOf(host: string | null): string | undefined {
  return host?.replace(/:\d+$/, '');
}

function sizeOf({ body = '' }: Sending): number {
  return body.length;
}
