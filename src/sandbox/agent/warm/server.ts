import type { Duplex, Readable, Writable } from 'node:stream';
import type { Command } from '../start.ts';
import type { WarmReply } from './protocol.ts';

/** A program that stays up, and makes one run of a hook at a time. */
export interface Server {
  leader: number | undefined;
  isUp(timeoutMs: number): Promise<boolean>;
  /** Undefined once it has died, hung or said something else. */
  run(command: Command, isTraced: boolean, timeoutMs: number): Promise<WarmReply | undefined>;
  stop(): void;
}

/** Sends a text, and gives what comes back before the next `end`. Undefined if that does not come in time. */
export type Ask = (text: string, timeoutMs: number) => Promise<string | undefined>;

export function askerOf(end: string, from: Readable | Duplex, to = from as Writable): Ask {
  let received = '';
  let isClosed = false;
  let wake = (): void => {};
  const close = (): void => {
    isClosed = true;
    wake();
  };
  to.on('error', close);
  from.on('error', close).on('close', close);
  from.setEncoding('utf8').on('data', (text: string) => {
    received += text;
    if (received.endsWith(end)) wake();
  });
  return (text, timeoutMs) =>
    new Promise((resolve) => {
      wake = (): void => {
        clearTimeout(timer);
        wake = (): void => {};
        resolve(received.endsWith(end) ? received.slice(0, -end.length) : undefined);
        received = '';
      };
      const timer = setTimeout(wake, timeoutMs);
      if (isClosed) wake();
      else if (text) to.write(text);
    });
}
