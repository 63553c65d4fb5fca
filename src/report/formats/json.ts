import type { Report } from '../../result/types.ts';
import { inert } from '../../support/text/inert.ts';

/** JSON leaves some controls as they are. Spelled out, they still read back the same. */
export function render(report: Report): string {
  return `${inert(JSON.stringify(report, null, 2))}\n`;
}
