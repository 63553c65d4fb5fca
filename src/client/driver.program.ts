/** Runs inside the sandbox: plays the `Play` on stdin with the client named in argv, and prints the `Recording`. */
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { json, text } from 'node:stream/consumers';
import type { JsonObject } from '../protocol/types.ts';
import { type MessagesRequest, newTexts } from './mock-model.ts';
import { startMockServer } from './mock-server.ts';
import { prepareSession } from './session.ts';
import type { Play, Recording, StreamMessage, Take, Turn } from './types.ts';

json(process.stdin)
  .then((play) => record(process.argv[2] ?? '', play as Play))
  .then((recording) => process.stdout.write(JSON.stringify(recording), () => process.exit(0)));

async function record(binary: string, play: Play): Promise<Recording> {
  const takes: Take[] = [];
  const address = await startMockServer(play, (request) => nextTurn(play, takes, request));
  const { args, env, payloadLog } = prepareSession(play, address);
  const client = spawn(binary, args, { env: { ...process.env, ...env } });
  const stderr = text(client.stderr);
  const send = (message: object): boolean => client.stdin.write(`${JSON.stringify(message)}\n`);
  const nextStep = (): void => {
    const step = play.steps[takes.length];
    if (step) {
      takes.push({ messages: [], requests: [] });
      send({ type: 'user', message: { role: 'user', content: step.prompt } });
    } else client.stdin.end();
  };
  // A client that has gone shows in the recording, as a take without a result.
  client.stdin.on('error', () => {});
  client.on('error', () => {});
  nextStep();
  for await (const line of createInterface(client.stdout)) {
    if (!line.startsWith('{')) continue;
    const message: StreamMessage = JSON.parse(line);
    takes.at(-1)?.messages.push(message);
    if (message.type === 'control_request') send(consent(message));
    if (message.type === 'result') nextStep();
  }
  const payloads = readFileSync(payloadLog, 'utf8').split('\n').filter(Boolean);
  return { takes, payloads: payloads.map((line) => JSON.parse(line)), stderr: await stderr };
}

function nextTurn({ steps }: Play, takes: Take[], request: MessagesRequest): Turn {
  const step = steps[takes.length - 1];
  const isTurn = Boolean(request.tools?.length);
  takes.at(-1)?.requests.push({ isTurn, texts: newTexts(request) });
  return isTurn ? (step?.turns?.shift() ?? 'Done.') : (step?.aside ?? '{"ok":true}');
}

function consent({ request_id, request }: StreamMessage): object {
  const response = { behavior: 'allow', updatedInput: (request as JsonObject).input };
  return { type: 'control_response', response: { subtype: 'success', request_id, response } };
}
