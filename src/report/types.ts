import type { Report } from '../result/types.ts';

export interface Look {
  colour?: boolean;
  verbose?: boolean;
}

/** What a file in `formats/` exports. */
export interface Format {
  render(report: Report, failOn?: 'error' | 'warning' | 'never', look?: Look): string;
}
