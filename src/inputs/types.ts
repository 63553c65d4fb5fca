import type { JsonObject } from '../protocol/types.ts';
import type { Scene } from '../sandbox/types.ts';

/** One event to send. `fields` are laid over a whole, real payload; paths in them start with `@PROJECT@`. */
export interface Input {
  event: string;
  fields: JsonObject & { tool_name?: string; tool_input?: JsonObject };
  scene?: Scene;
  /** The file at `transcript_path`: short by default. */
  transcript?: 'short' | 'long' | 'missing' | { text: string };
  /** Events that come first, in the same scene. What their hooks write is kept. */
  before?: EarlierStep[];
  /** The search has made up its files, variables or programs. */
  invented?: boolean;
  /** Laid over the finished payload, to learn what the hook would do with one that the client never sends. */
  forged?: JsonObject;
}

export interface EarlierStep extends Pick<Input, 'event' | 'fields'> {
  /** The id of the hook that gets it. By default, the one under test. */
  hook?: string;
}

/** The part of an input that a guard judges. */
export type Subject =
  | { kind: 'command'; text: string }
  /** Starts with `@PROJECT@`, `@HOME@` or `/`. */
  | { kind: 'path'; text: string }
  /** What is written to a file. */
  | { kind: 'content'; text: string }
  | { kind: 'prompt'; text: string }
  | { kind: 'url'; text: string }
  /** What a tool or the agent said. */
  | { kind: 'output'; text: string };

/** The state that an input is sent in, to be spread over the input. */
export type Setting = Pick<Input, 'scene' | 'transcript' | 'before'>;
