import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** An `http` hook on a free loopback port, closed when the test ends. `respond` gets the response and the payload. */
export async function hookServer(respond) {
  const received = [];
  const server = createServer(async (request, response) => {
    const payload = await json(request);
    received.push({ payload, headers: request.headers });
    respond(response, payload);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/hook`, received, close };
}
