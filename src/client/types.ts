import type { JsonObject, Payload } from '../protocol/types.ts';

/** What the mock model says when it is asked: some text, or a tool call. */
export type Turn = string | { name: string; input: JsonObject };

/** One prompt, and the model's part in what follows. Once the turns are used up it says "Done.". */
export interface Step {
  prompt: string;
  turns?: Turn[];
  /** The model's answer to a request that is no turn, such as that of a `prompt` hook. */
  aside?: string;
}

/** A session with the real client. `MOCK` in its arguments and settings stands for the mock server's address. */
export interface Play {
  steps: Step[];
  args?: string[];
  /** Laid over all settings files. */
  settings?: JsonObject & { hooks?: Record<string, unknown[]> };
  /** The event whose payloads are recorded. */
  watch?: string;
  /** Nobody is there to ask for permission. Otherwise the user is asked, and agrees. */
  unattended?: boolean;
  /** What the stand-in for the Bash tool's shell does, whatever the command. */
  shell?: { output: string; exitCode: number };
  /** The tools that the mock offers as an MCP server. */
  mcpTools?: string[];
  /** Responses to `http` hooks, by path. */
  pages?: Record<string, { status: number; body: string }>;
}

export const MOCK = '@MOCK@';
/** What the hook that records payloads says on stderr, which tells it from the hooks under test. */
export const WATCHING = 'hook-selftests-watching';

/** A line of the client's stream-json output. */
export interface StreamMessage extends JsonObject {
  type: string;
  subtype?: string;
}

/** A request that reached the model. `texts` is what came after the model's last words. */
export interface ModelRequest {
  isTurn: boolean;
  texts: string[];
}

/** All that happened in one step. */
export interface Take {
  messages: StreamMessage[];
  requests: ModelRequest[];
}

export interface Recording {
  takes: Take[];
  payloads: Payload[];
  stderr: string;
}
