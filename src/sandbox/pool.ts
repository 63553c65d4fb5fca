import pLimit from 'p-limit';
import type { LayersFor } from './git/layers.ts';
import type { Sandbox } from './types.ts';
import type { Worker } from './worker.ts';

/** Hands launches to workers in the order asked. A worker starts when it is first needed. */
export function pool(workers: Worker[], layersFor: LayersFor): Pick<Sandbox, 'run' | 'series'> {
  const idle = workers.toReversed();
  const turn = pLimit(workers.length);
  const series: Sandbox['series'] = (play) =>
    turn(async () => {
      const worker = idle.pop() as Worker;
      let count = 0;
      try {
        return await play(async (launch) =>
          worker.run({ launch, layers: await layersFor(launch.scene ?? {}), keep: count++ > 0 }),
        );
      } finally {
        idle.push(worker);
      }
    });
  return { series, run: (launch) => series((run) => run(launch)) };
}
