import { inert } from './inert.ts';

/** Rows with their columns lined up. The last column is not padded. */
export function table(rows: string[][], indent = '  '): string {
  const cells = rows.map((row) => row.map((cell) => inert(cell).replaceAll('\n', '\\n')));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells
    .map(
      (row) =>
        indent +
        row
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join('  ')
          .trimEnd(),
    )
    .join('\n');
}
