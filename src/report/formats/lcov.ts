import type { Report } from '../../result/types.ts';
import { distinct, groupBy } from '../../support/lists.ts';
import { inert } from '../../support/text/inert.ts';
import { pathFromTop } from '../path-from-top.ts';

/** The lines that the search has run, and each decision as a branch. A file that several hooks share is one record. */
export function render(report: Report): string {
  const reports = report.hooks.flatMap(({ coverage }) => coverage ?? []);
  const sites = distinct(reports.flatMap((one) => one.sites));
  const records = groupBy(
    reports.flatMap(({ files }) => files),
    ({ file }) => file,
  ).map((parts) => {
    const file = parts[0]?.file ?? '';
    const reached = new Set(parts.flatMap((part) => part.reached));
    const lines = distinct(parts.flatMap((part) => [...part.reached, ...part.missed])).sort(
      (one, other) => one - other,
    );
    const branches = sites.filter((site) => site.file === file);
    return [
      `SF:${inert(pathFromTop(file, report)).replaceAll('\n', ' ')}`,
      ...branches.map(({ line, input }, index) => `BRDA:${line},0,${index},${Number(input !== undefined)}`),
      `BRF:${branches.length}`,
      `BRH:${branches.filter(({ input }) => input !== undefined).length}`,
      ...lines.map((line) => `DA:${line},${Number(reached.has(line))}`),
      `LF:${lines.length}`,
      `LH:${reached.size}`,
      'end_of_record\n',
    ].join('\n');
  });
  return records.join('');
}
