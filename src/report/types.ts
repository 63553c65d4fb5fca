import type { FailOn } from '../result/severity.ts';
import type { Report } from '../result/types.ts';

export interface Look {
  colour?: boolean;
  verbose?: boolean;
}

/** What a file in `formats/` exports. */
export interface Format {
  render(report: Report, failOn?: FailOn, look?: Look): string;
}
