import { createContext, Script } from 'node:vm';

const context = createContext();
const call = new Script('job()');

/** Undefined if `job` fails or runs out of time, as a hook's own pattern may on any text. */
export function withinTime<T>(ms: number, job: () => T): T | undefined {
  try {
    return call.runInContext(Object.assign(context, { job }), { timeout: ms });
  } catch {
    return undefined;
  }
}
