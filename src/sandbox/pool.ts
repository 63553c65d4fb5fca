import { isDeepStrictEqual } from 'node:util';
import type { LayersFor } from './git/layers.ts';
import type { Execution, Launch, Run, Sandbox } from './types.ts';
import type { Worker } from './worker.ts';

const LARGEST_BATCH = 24;

type Task = { reject(error: unknown): void } & (
  | { launch: Launch; resolve(execution: Execution): void }
  | { launch?: undefined; play(run: Run): Promise<void> }
);

/** Hands launches to workers in the order asked. A worker starts when it is first needed. */
export function pool(workers: Worker[], layersFor: LayersFor): Pick<Sandbox, 'run' | 'series'> {
  const idle = workers.toReversed();
  const queue: Task[] = [];

  /** A warm run takes less time than its way to the agent and back, so those of one hook and scene go together. */
  const nextTasks = (): Task[] => {
    const share = Math.min(LARGEST_BATCH, Math.ceil(queue.length / workers.length / 2));
    let count = 1;
    while (count < share && goTogether(queue[0]?.launch, queue[count]?.launch)) count++;
    return queue.splice(0, count);
  };

  const perform = async (worker: Worker, tasks: Task[]): Promise<void> => {
    let count = 0;
    const send = async (launches: Launch[]): Promise<Execution[]> =>
      worker.run({ launches, layers: await layersFor(launches[0]?.scene ?? {}), keep: count++ > 0 });
    const [first] = tasks;
    if (first && !first.launch) return first.play(async (launch) => (await send([launch]))[0] as Execution);
    const singles = tasks.filter((task) => task.launch !== undefined);
    const executions = await send(singles.map(({ launch }) => launch));
    for (const [index, { resolve }] of singles.entries()) resolve(executions[index] as Execution);
  };

  const dispatch = (): void => {
    while (idle.length > 0 && queue.length > 0) {
      const [worker, tasks] = [idle.pop() as Worker, nextTasks()];
      void perform(worker, tasks)
        .catch((error) => tasks.map(({ reject }) => reject(error)))
        .then(() => {
          idle.push(worker);
          dispatch();
        });
    }
  };
  const add = (task: Task): void => {
    queue.push(task);
    dispatch();
  };

  return {
    run: (launch) => new Promise((resolve, reject) => add({ launch, resolve, reject })),
    series: (play) => new Promise((resolve, reject) => add({ play: (run) => play(run).then(resolve), reject })),
  };
}

/** The same sandbox, in which each launch is changed first. */
export function withLaunches(sandbox: Sandbox, change: (launch: Launch) => Launch): Sandbox {
  return {
    ...sandbox,
    run: (launch) => sandbox.run(change(launch)),
    series: (play) => sandbox.series((run) => play((launch) => run(change(launch)))),
  };
}

function goTogether(one: Launch | undefined, other: Launch | undefined): boolean {
  return one?.warm !== undefined && one.warm === other?.warm && isDeepStrictEqual(one.scene, other.scene);
}
