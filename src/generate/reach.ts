import type { Wiring } from '../discover/types.ts';
import { whyNotFired } from '../protocol/fires.ts';
import { HOME, PROJECT } from '../sandbox/types.ts';
import { stage } from './payload.ts';
import type { Input } from './types.ts';

/** The input gets past the handler's event, matcher and `if`. */
export function reaches(input: Input, wiring: Wiring): boolean {
  const { payload } = stage({ ...input, transcript: 'missing' });
  return input.event === wiring.event && !whyNotFired(wiring, payload, { project: PROJECT, home: HOME });
}
