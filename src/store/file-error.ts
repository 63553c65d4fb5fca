import { getSystemErrorMap } from 'node:util';

/** Why a file operation failed, in words and without the absolute path that Node's own message holds. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
