import type { ProgressEvent } from '../engine/options.ts';
import { plural } from '../support/text/plural.ts';

const REDRAW_MS = 100;
const CLEAR_LINE = '\r\u001b[K';

export interface Progress {
  hear(event: ProgressEvent): void;
  end(): void;
}

/** One line on stderr that keeps changing, on a terminal only. */
export function startProgress(isDeep: boolean): Progress {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return { hear() {}, end() {} };
  const began = performance.now();
  const counts = { ran: 0, found: 0, done: 0 };
  const kinds = new Map<string, number>();
  let plan = { hooks: 0, seed: 0 };

  const draw = (): void => {
    const seconds = (performance.now() - began) / 1000;
    const parts = [
      `${counts.done}/${plan.hooks} hooks`,
      counts.ran > 0 && `${plural(counts.ran, 'input')} (${Math.round(counts.ran / seconds)}/s)`,
      isDeep && `${plural(Math.max(0, ...kinds.values()), 'kind')} tried`,
      plural(counts.found, 'finding'),
      `${Math.floor(seconds)} s`,
      isDeep && `seed ${plan.seed}`,
    ];
    process.stderr.write(
      CLEAR_LINE +
        parts
          .filter(Boolean)
          .join(', ')
          .slice(0, (process.stderr.columns || 80) - 1),
    );
  };
  const timer = setInterval(draw, REDRAW_MS).unref();
  return {
    hear(event) {
      if (event.type === 'planned') plan = event;
      else if (event.type === 'kinds') kinds.set(event.hook, event.tried);
      else counts[event.type]++;
    },
    end() {
      clearInterval(timer);
      process.stderr.write(CLEAR_LINE);
    },
  };
}
