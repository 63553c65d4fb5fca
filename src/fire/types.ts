import type { Input } from '../inputs/types.ts';
import type { Answer, Effect, Handler, JsonObject, Payload } from '../protocol/types.ts';
import type { Written } from '../sandbox/types.ts';
import type { TracedLine } from './path.ts';

/** What came of one event, as plain data. `fire --format json` prints just this. */
export interface Firing {
  version: 1;
  event: string;
  input: Input['fields'];
  /** All that the hooks got on stdin. */
  payload: Payload;
  effect: Effect;
  /** The action is prevented. With `continue: false` the effect is `halt`, and a tool may run all the same. */
  prevents: boolean;
  /** The hook's own words that go with the decision. */
  reason?: string;
  /** The passages that the model reads, as the client words them. */
  toModel: string[];
  updatedInput?: JsonObject;
  handlers: HandlerFiring[];
  /** What keeps wiring from being read at all. */
  faults: { file: string; line: number; message: string }[];
  /** With `rounds`: each that was played. The other fields describe the last. */
  rounds?: { effect: Effect; reason?: string }[];
  /** With `client`. Where it disagrees, `effect` and `toModel` above are the client's. */
  client?: ClientOpinion;
}

export interface HandlerFiring {
  id: string;
  /** Where it is wired, or else its script. */
  file: string;
  line: number;
  type: Handler['type'];
  /** Its command, URL or prompt. */
  runs: string;
  /** It was started. */
  fired: boolean;
  /** The client would start it, but what it would answer cannot be known here. It has no part in the effect. */
  notRun: boolean;
  /** Why it did not fire, or was not run. */
  why?: string;
  answer?: Answer & { ms: number };
  /** What its answer would do alone. */
  effect?: Effect;
  /** The client does not wait for it. */
  background?: boolean;
  /** What is worth knowing about how the client takes the answer. */
  notes: string[];
  /** What it did in the sandbox. */
  wrote: string[];
  called: string[];
  /** The same files, each with its change and the end of its text. */
  written: Written[];
  /** With `trace`. Empty for a hook that cannot be traced. */
  trace?: TracedLine[];
}

export interface ClientOpinion {
  version: string;
  result: 'agrees' | 'disagrees' | 'not-tried';
  /** How it differs, or why it was not tried. */
  why?: string;
}
