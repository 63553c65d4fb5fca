import { parse } from 'unbash';

/** Whether bash would read this without a syntax error. */
export function isSoundShell(source: string): boolean {
  return (parse(source).errors?.length ?? 0) === 0;
}
