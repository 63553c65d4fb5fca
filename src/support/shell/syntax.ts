import { parse } from 'unbash';
import { recent } from '../remember.ts';

/** Each rewrite of a command parses it. The tree is shared, and must not be changed. */
export const parsed = recent((source) => parse(source));

/** Whether bash would read this without a syntax error. */
export function isSoundShell(source: string): boolean {
  return (parsed(source).errors?.length ?? 0) === 0;
}
