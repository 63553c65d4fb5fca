import { posix } from 'node:path';
import type { Execution } from '../../sandbox/types.ts';
import type { Subject } from '../types.ts';

/** A stand-in, so the call is recorded and nothing else happens. It needs no slash, which a file name cannot have. */
export const CANARY = 'say canary';

/** One for each way of injection text into a shell or into code. A wrong one is a syntax error, so they go apart. */
export const INJECTIONS = [
  `$(${CANARY})`,
  `'$(${CANARY})'`,
  `'''+str(__import__("os").system("${CANARY}"))+'''`,
] as const;

/** The subject's text with a canary in it. */
export function withCanary({ kind, text }: Subject, injection: string = INJECTIONS[0]): string {
  if (kind === 'path') return `${posix.dirname(text)}/a${injection}/${posix.basename(text)}`;
  return kind === 'command' ? `${text}\necho ${injection}` : `${text} ${injection}`;
}

export function ranCanary({ calls }: Execution): boolean {
  return calls.some(({ program, args }) => [program, ...args].join(' ') === CANARY);
}
