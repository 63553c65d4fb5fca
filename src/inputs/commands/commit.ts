import { subjectOf } from '../subjects.ts';
import type { Input } from '../types.ts';
import { callsOf } from './calls.ts';
import { invocationOf } from './invocation.ts';

/** With no option that a guard might be after, and no sentence that it might take for a mention. */
export const PLAIN_COMMIT = 'git commit -m "Update"';

export function isCommit(input: Input): boolean {
  const { kind, text = '' } = subjectOf(input) ?? {};
  const calls = kind === 'command' && text.includes('commit') ? callsOf(text) : [];
  return calls.some((call) => call.program === 'git' && String(invocationOf(call).subcommand) === 'commit');
}
