import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { TLSSocket } from 'node:tls';
import { unzipSync } from 'node:zlib';
import type { Sending } from '../types.ts';
import { makeAuthority } from './certificates.ts';

const TLS_HANDSHAKE = 0x16;
const MOST_BYTES = 16 * 1024;
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'];
const TRUST_VARIABLES = ['SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'NODE_EXTRA_CA_CERTS', 'DENO_CERT'];

/**
 * Plays every server, and the proxy before them, on the sandbox's own loopback. It passes nothing on.
 * Returns the variables that lead a program to it.
 */
export async function startListener(folder: string, note: (sending: Sending) => void): Promise<Record<string, string>> {
  const authority = makeAuthority(folder);
  const http = createHttpServer(async (request, response) => {
    const url = urlOf(request);
    const body = await bodyOf(request).catch(() => '');
    note({ host: URL.canParse(url) ? new URL(url).host : null, request: `${request.method} ${url}`, body });
    response.setHeader('content-type', 'application/json').end('{}');
  });
  http.on('connect', ({ url = '' }: IncomingMessage, socket: Socket) => {
    note({ host: url.replace(/:(80|443)$/, '') });
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    serve(socket, url.replace(/:\d+$/, ''));
  });

  const serve = (socket: Socket, host: string): void => {
    socket.on('error', () => {});
    socket.once('readable', () => {
      const start: Buffer | null = socket.read();
      if (!start) return;
      socket.unshift(start);
      if (start[0] !== TLS_HANDSHAKE) return void http.emit('connection', socket);
      if (!authority) return void socket.destroy();
      const secure = new TLSSocket(socket, {
        isServer: true,
        secureContext: authority.contextFor(host),
        SNICallback: (name, done) => done(null, authority.contextFor(name)),
      });
      http.emit('connection', secure);
    });
  };

  const server = createServer((socket) => serve(socket, 'localhost')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const redirect = join(dirname(process.argv[1] ?? ''), 'redirect.cjs');
  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, `http://127.0.0.1:${port}`])),
    ...(authority && Object.fromEntries(TRUST_VARIABLES.map((name) => [name, authority.file]))),
    HOOK_LISTENER_PORT: String(port),
    NODE_OPTIONS: `--require ${JSON.stringify(redirect)} ${process.env.NODE_OPTIONS ?? ''}`,
  };
}

/** A request to a proxy has the whole URL, and one to a server only the path. */
function urlOf({ url = '', headers, socket }: IncomingMessage): string {
  return url.startsWith('/') ? `${socket instanceof TLSSocket ? 'https' : 'http'}://${headers.host}${url}` : url;
}

async function bodyOf(request: IncomingMessage): Promise<string> {
  const bytes = await buffer(request);
  const isPacked = ['gzip', 'deflate'].includes(request.headers['content-encoding'] ?? '');
  return (isPacked ? unzipSync(bytes) : bytes).toString('utf8', 0, MOST_BYTES);
}
