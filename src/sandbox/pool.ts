import type { LayersFor } from './git/layers.ts';
import type { Run, Sandbox } from './types.ts';
import type { Worker } from './worker.ts';

/** Hands launches to workers in the order asked. A worker starts when it is first needed. */
export function pool(workers: Worker[], layersFor: LayersFor): Pick<Sandbox, 'run' | 'series'> {
  const idle = workers.toReversed();
  const waiting: ((worker: Worker) => void)[] = [];

  async function series<T>(play: (run: Run) => Promise<T>): Promise<T> {
    const worker = idle.pop() ?? (await new Promise<Worker>((resolve) => waiting.push(resolve)));
    let count = 0;
    try {
      return await play(async (launch) =>
        worker.run({ launch, layers: await layersFor(launch.scene ?? {}), keep: count++ > 0 }),
      );
    } finally {
      const next = waiting.shift();
      if (next) next(worker);
      else idle.push(worker);
    }
  }

  return { series, run: (launch) => series((run) => run(launch)) };
}
