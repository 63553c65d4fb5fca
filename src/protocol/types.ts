import type { ObjectEntries } from 'valibot';

export type Effect = 'proceed' | 'allow' | 'ask' | 'defer' | 'block' | 'feedback' | 'halt';

export type JsonObject = Record<string, unknown>;

/** What the client writes to a hook's stdin. */
export interface Payload extends JsonObject {
  hook_event_name: string;
  tool_name?: string;
  tool_input?: JsonObject;
}

/** One entry of a `hooks` array, once the client has accepted it. */
export interface Handler {
  type: 'command' | 'http' | 'prompt' | 'agent' | 'mcp_tool';
  command?: string;
  args?: string[];
  url?: string;
  headers?: Record<string, string>;
  allowedEnvVars?: string[];
  prompt?: string;
  server?: string;
  tool?: string;
  if?: string;
  /** In seconds. */
  timeout?: number;
  onFailure?: string;
  async?: boolean;
  asyncRewake?: boolean;
}

/** What a hook did, as far as the client can see. Death by a signal reads as exit 1. */
export interface Answer {
  exitCode: number;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

/** How the client takes a hook's stdout. */
export type Reading =
  | { kind: 'empty' }
  | { kind: 'text'; text: string }
  /** It looks like an object and does not parse: a hook error. */
  | { kind: 'unparsable'; cause: string }
  /** It parses, but a known key has a wrong type or value: the whole answer is void. */
  | { kind: 'invalid'; json: JsonObject; cause: string }
  | { kind: 'json'; json: JsonObject };

/** What the client does with one answer, or with several combined. */
export interface Verdict {
  effect: Effect;
  /** The action is prevented. With `continue:false` the effect is `halt`, and a tool may run all the same. */
  prevents: boolean;
  /** The hook's own words that go with the decision, if it gave any that the client uses. */
  reason?: string;
  /** Context that the client adds for the model, before any cut. */
  context?: string;
  /** The passages that the model reads, as the client words them. */
  toModel: string[];
  updatedInput?: JsonObject;
  /** The required field that the hook's `updatedInput` lacks. The call is then blocked, which the hook did not mean. */
  brokenField?: string;
  /** Why the client records a hook error. */
  error?: string;
  /** The client did not wait for the answer. */
  background: boolean;
  /** Once it has ended, the client wakes the model with its stderr. */
  wakes?: boolean;
  reading: Reading;
}

export type JsonPath = (string | number)[];

/** How the client treats one event. What a row leaves out, the event does not do. */
export interface EventFacts {
  /** Completes "It fires ...". */
  when: string;
  /** Its own input fields, beside `COMMON_INPUT`. */
  input: string[];
  /** The fields of its `hookSpecificOutput`. An event without them voids an answer that names it there. */
  output?: ObjectEntries;
  /** What a matcher is tested against, and all its values where they are a closed set. Else matchers are ignored. */
  matcher?: { field: string; values?: string[] };
  /** It is about one tool call, so `if` works. */
  hasTool?: boolean;
  /** The effect of exit 2 and of `decision: "block"`. */
  refusal?: 'block' | 'feedback' | 'halt';
  /** That effect in words, such as "the call is blocked". */
  refused?: string;
  /** Ways to refuse that work elsewhere and not here. */
  ignores?: ('exit 2' | 'decision')[];
  /** What else counts as a refusal: any exit code but 0, or an answer that can go no further here. */
  alsoRefusedBy?: ('failure' | 'ask' | 'defer' | 'halt')[];
  /** `continue: false` ends the turn. */
  halts?: boolean;
  /** `additionalContext` reaches the model; with `holds` it also keeps the agent going, as a refusal does. */
  context?: 'model' | 'holds';
  /** Plain stdout of a hook that exits 0 reaches the model. */
  stdoutToModel?: boolean;
  /** A refusal sends the agent back to work, so the event comes again. */
  holdsAgent?: boolean;
  /** The first hook to decide settles it. Elsewhere the client waits for all, and the strictest wins. */
  firstDecides?: boolean;
  /** One invalid entry under it voids the whole file. */
  strict?: boolean;
  /** Types of handler that the client does not run on it. */
  unsupported?: Handler['type'][];
  /** Its hooks get `CLAUDE_ENV_FILE`. */
  envFile?: boolean;
  /** A command's default time limit in seconds, where it is not the usual one. */
  timeout?: number;
}

/** The folders that path rules are anchored at: absolute, or placeholders. */
export interface Folders {
  project: string;
  home: string;
}
