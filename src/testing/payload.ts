import { homedir } from 'node:os';
import { withFolders } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import type { Input } from '../inputs/types.ts';
import type { Payload } from '../protocol/types.ts';

/** All that the client would write to a hook's stdin, for a test that calls the hook's functions itself. */
export function payloadOf(input: Input, { project = process.cwd(), home = homedir() } = {}): Payload {
  return withFolders(stage(input).payload, { project, home });
}
