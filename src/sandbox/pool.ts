import { isDeepStrictEqual } from 'node:util';
import { GIT_STATE, type LayersFor } from './git/layers.ts';
import type { Execution, Launch, Run, Sandbox } from './types.ts';
import type { Worker } from './worker.ts';

const LARGEST_BATCH = 24;
/** How often the oldest task may be passed over, and how far down the queue a worker looks. */
const PATIENCE = 16;

type Task = { reject(error: unknown): void; passedOver?: number } & (
  | { launch: Launch; resolve(execution: Execution): void }
  | { launch?: undefined; play(run: Run): Promise<void> }
);

/** Hands launches to workers, in about the order asked. A worker starts when it is first needed. */
export function pool(workers: Worker[], layersFor: LayersFor): Pick<Sandbox, 'run' | 'series'> {
  const idle = workers.toReversed();
  const queue: Task[] = [];
  const mounted = new Map<Worker, string>();

  /** Another git state takes longer to mount than many hooks run, so a worker first takes what needs the one that it has. */
  const indexFor = (worker: Worker): number => {
    const oldest = queue[0] as Task;
    if ((oldest.passedOver ?? 0) >= PATIENCE) return 0;
    const index = queue.slice(0, PATIENCE).findIndex(({ launch }) => treeOf(launch) === mounted.get(worker));
    if (index > 0) oldest.passedOver = (oldest.passedOver ?? 0) + 1;
    return Math.max(index, 0);
  };

  /** A warm run takes less time than its way to the agent and back, so those of one hook and scene go together. */
  const nextTasks = (worker: Worker): Task[] => {
    const start = indexFor(worker);
    const { launch } = queue[start] as Task;
    const share = Math.min(LARGEST_BATCH, Math.ceil(queue.length / workers.length / 2));
    let count = 1;
    while (count < share && goTogether(launch, queue[start + count]?.launch)) count++;
    mounted.set(worker, treeOf(launch));
    return queue.splice(start, count);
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
      const worker = idle.pop() as Worker;
      const tasks = nextTasks(worker);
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

function treeOf(launch: Launch | undefined): string {
  const { scene = {} } = launch ?? {};
  return JSON.stringify([...GIT_STATE.map((key) => scene[key]), scene.spacedPath]);
}
