/** Loaded into a hook's Node, which heeds no proxy variable: leads each connection to the observer's listener. */
import { Socket } from 'node:net';
import { wrap } from '../../sandbox/agent/wrap.ts';

wrap(Socket.prototype, 'connect', (real, ...args) => {
  const given = args.flat();
  const [target] = given as (number | { port?: unknown; path?: unknown })[];
  const isNetwork = typeof target === 'number' || (target?.port && !target.path);
  if (!isNetwork) return real(...args);
  const listener = { host: '127.0.0.1', port: Number(process.env.HOOK_LISTENER_PORT) };
  return real(listener, ...given.filter((one) => typeof one === 'function'));
});
