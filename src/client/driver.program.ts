/** Runs inside the sandbox: plays the `Play` on stdin with the client named in argv, and prints the `Recording`. */
import { spawn } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json, text } from 'node:stream/consumers';
import { type MessagesRequest, newTexts } from './mock-model.ts';
import { startMockServer } from './mock-server.ts';
import { MOCK, type Play, type Recording, type StreamMessage, type Take, type Turn } from './types.ts';

const FLAGS = `-p --input-format stream-json --output-format stream-json --verbose --include-hook-events
  --permission-mode manual --permission-prompt-tool stdio`.split(/\s+/);

json(process.stdin)
  .then((play) => record(process.argv[2] ?? '', play as Play))
  .then((recording) => process.stdout.write(JSON.stringify(recording), () => process.exit(0)));

async function record(binary: string, play: Play): Promise<Recording> {
  const takes: Take[] = [];
  const address = await startMockServer(play, (request) => nextTurn(play, takes, request));
  const args = [...FLAGS, ...(play.args ?? [])].map((arg) => arg.replaceAll(MOCK, address));
  const client = spawn(binary, args, { env: environment(play, address) });
  const stderr = text(client.stderr);
  const send = (message: object): boolean => client.stdin.write(`${JSON.stringify(message)}\n`);
  const nextStep = (): void => {
    const step = play.steps[takes.length];
    if (!step) return void client.stdin.end();
    takes.push({ messages: [], requests: [] });
    send({ type: 'user', message: { role: 'user', content: step.prompt } });
  };
  // A client that has gone is told by what it left on stderr.
  client.stdin.on('error', () => {});
  nextStep();
  for await (const line of createInterface(client.stdout)) {
    if (!line.startsWith('{')) continue;
    const message: StreamMessage = JSON.parse(line);
    takes.at(-1)?.messages.push(message);
    if (message.type === 'control_request') send(usersAnswer(play, message));
    if (message.type === 'result') nextStep();
  }
  return { takes, stderr: await stderr };
}

function nextTurn({ steps }: Play, takes: Take[], request: MessagesRequest): Turn {
  const step = steps[takes.length - 1];
  const isTurn = Boolean(request.tools?.length);
  takes.at(-1)?.requests.push({ isTurn, texts: newTexts(request) });
  return isTurn ? (step?.turns?.shift() ?? 'Done.') : (step?.aside ?? '{"ok":true}');
}

function usersAnswer({ agrees }: Play, { request_id }: StreamMessage): object {
  const response = agrees
    ? { behavior: 'allow', updatedInput: {} }
    : { behavior: 'deny', message: 'The user said no.' };
  return { type: 'control_response', response: { subtype: 'success', request_id, response } };
}

function environment(play: Play, address: string): NodeJS.ProcessEnv {
  const scratch = mkdtempSync(join(tmpdir(), 'client-'));
  const shell = standInShell(scratch, play.shell);
  return {
    ...process.env,
    ...play.env,
    SHELL: shell,
    CLAUDE_CODE_SHELL: shell,
    CLAUDE_CODE_TMPDIR: scratch,
    XDG_RUNTIME_DIR: scratch,
    ANTHROPIC_API_KEY: 'dummy-key',
    ANTHROPIC_BASE_URL: address,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    ENABLE_TOOL_SEARCH: 'false',
  };
}

/** The Bash tool gets a shell that runs nothing, so a command that a hook lets through is still never executed. */
function standInShell(folder: string, { output, exitCode } = { output: '', exitCode: 0 }): string {
  const path = join(folder, 'bash');
  writeFileSync(`${path}.output`, output);
  writeFileSync(path, `#!/bin/sh\ncat "$0.output"\nexit ${exitCode}\n`, { mode: 0o755 });
  return path;
}
