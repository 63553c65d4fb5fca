// The one long-lived process in a sandbox. It builds the world from a plan, then runs one launch at a time.
import type { Reply, Request } from '../messages.ts';
import { copyWorld } from './copy-world.ts';
import { overlayWorld } from './linux/overlay-world.ts';
import { Runner } from './runner.ts';

let runner: Runner | undefined;

async function answer(request: Request): Promise<Reply> {
  if ('plan' in request) {
    const { plan } = request;
    runner = new Runner(plan, plan.method === 'overlay' ? overlayWorld(plan) : copyWorld(plan));
    return { ready: true };
  }
  return runner ? { executions: await runner.run(request) } : { failure: 'it has no plan' };
}

function leave(): void {
  runner?.stop();
  process.exit();
}

process.on('message', async (request: Request) => {
  process.send?.(await answer(request).catch((error: Error) => ({ failure: error.message })));
});
process.on('disconnect', leave).on('SIGTERM', leave);
// Node would open its debugger, with the agent's privileges, to a hook that sends this signal.
process.on('SIGUSR1', () => {});
