import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { JsonObject } from '../protocol/types.ts';
import { type MessagesRequest, modelResponse } from './mock-model.ts';
import type { Play, Turn } from './types.ts';

interface Response {
  status?: number;
  type?: string;
  body?: string;
}

/** Serves the model, an MCP server and the pages of `http` hooks on loopback. Returns its address. */
export async function startMockServer(play: Play, nextTurn: (request: MessagesRequest) => Turn): Promise<string> {
  const server = createServer(async (request, response) => {
    const { status = 200, type = 'application/json', body } = await respond(request, play, nextTurn);
    response.writeHead(status, { 'content-type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function respond(
  request: IncomingMessage,
  play: Play,
  nextTurn: (request: MessagesRequest) => Turn,
): Promise<Response> {
  const [path = ''] = (request.url ?? '').split('?');
  const body = await text(request);
  if (request.method !== 'POST') return { status: 405 };
  if (path === '/v1/messages/count_tokens') return { body: '{"input_tokens":10}' };
  if (path === '/mcp') return mcpResponse(JSON.parse(body), play.mcpTools ?? []);
  if (path !== '/v1/messages') return play.pages?.[path] ?? { status: 404 };
  const asked: MessagesRequest = JSON.parse(body);
  return modelResponse(asked, nextTurn(asked));
}

/** Each tool answers with its `text` argument. */
function mcpResponse(call: { id?: number; method: string; params?: JsonObject }, tools: string[]): Response {
  if (call.id === undefined) return { status: 202 };
  const { protocolVersion, arguments: given } = call.params ?? {};
  const results: Record<string, JsonObject> = {
    initialize: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'mock', version: '1' } },
    'tools/list': { tools: tools.map((name) => ({ name, description: name, inputSchema: { type: 'object' } })) },
    'tools/call': { content: [{ type: 'text', text: String((given as JsonObject | undefined)?.text ?? 'ok') }] },
  };
  const result = results[call.method];
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  return { body: JSON.stringify({ jsonrpc: '2.0', id: call.id, ...outcome }) };
}
