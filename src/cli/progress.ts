import type { ProgressEvent } from '../engine/options.ts';
import { plural } from '../support/text/plural.ts';

const REDRAW_MS = 100;
const CLEAR_LINE = '\r\u001b[K';

export interface Progress {
  hear(event: ProgressEvent): void;
  end(): void;
}

export function startProgress(isDeep: boolean): Progress {
  const began = performance.now();
  const counts = { ran: 0, found: 0, done: 0 };
  const kinds = new Map<string, number>();
  let plan = { hooks: 0, seed: 0 };

  const end = statusLine(() => {
    const seconds = (performance.now() - began) / 1000;
    const parts = [
      `${counts.done}/${plan.hooks} hooks`,
      counts.ran > 0 && `${plural(counts.ran, 'input')} (${Math.round(counts.ran / seconds)}/s)`,
      isDeep && `${plural(Math.max(0, ...kinds.values()), 'kind')} tried`,
      plural(counts.found, 'finding'),
      `${Math.floor(seconds)} s`,
      isDeep && `seed ${plan.seed}`,
    ];
    return parts.filter(Boolean).join(', ');
  });
  return {
    hear(event) {
      if (event.type === 'planned') plan = event;
      else if (event.type === 'kinds') kinds.set(event.hook, event.tried);
      else counts[event.type]++;
    },
    end,
  };
}

/** One line on stderr that keeps changing, on a terminal only. Returns a function that ends it. */
export function statusLine(text: () => string): () => void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return () => {};
  const draw = (): boolean => process.stderr.write(CLEAR_LINE + text().slice(0, (process.stderr.columns || 80) - 1));
  const timer = setInterval(draw, REDRAW_MS).unref();
  return () => {
    clearInterval(timer);
    process.stderr.write(CLEAR_LINE);
  };
}
