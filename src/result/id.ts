import { hash } from 'node:crypto';
import type { Finding } from './types.ts';

/** A finding's id. Without a decision it is the id that version 1 of the stored files has. */
export function findingId(
  { rule, hook, file, cause }: Pick<Finding, 'rule' | 'hook' | 'file' | 'cause'>,
  decision?: string,
): string {
  return hash('sha256', [rule, hook ?? file, cause, ...(decision ? [decision] : [])].join('\0')).slice(0, 10);
}
