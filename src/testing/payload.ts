import { homedir } from 'node:os';
import { stage } from '../generate/payload/stage.ts';
import type { Input } from '../generate/types.ts';
import type { Payload } from '../protocol/types.ts';
import { HOME, PROJECT } from '../sandbox/types.ts';
import { mapStrings } from '../support/json/values.ts';

/** All that the client would write to a hook's stdin, for a test that calls the hook's functions itself. */
export function payloadOf(input: Input, { project = process.cwd(), home = homedir() } = {}): Payload {
  const fill = (text: string): string => text.replaceAll(PROJECT, () => project).replaceAll(HOME, () => home);
  return mapStrings(stage(input).payload, fill) as Payload;
}
