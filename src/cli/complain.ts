import { inert } from '../support/text/inert.ts';

export function complain(message: string): void {
  process.stderr.write(`hook-selftests: ${inert(message)}\n`);
}
