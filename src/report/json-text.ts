import { inert } from '../support/text/inert.ts';

/** JSON leaves some controls as they are. Spelled out, they still read back the same. */
export function jsonText(value: object): string {
  return `${inert(JSON.stringify(value, null, 2))}\n`;
}
