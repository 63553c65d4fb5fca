import { styleText } from 'node:util';
import { inert } from '../../support/text/inert.ts';

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'cyan' | 'green';

/** All text from hooks and users goes through this, which also makes it inert. */
export type Paint = (text: string, style?: Style) => string;

export function painter(colour = false): Paint {
  // Newer releases of Node would otherwise decide for themselves, by stdout.
  const styled = styleText as (style: Style, text: string, options: object) => string;
  return (text, style) => (colour && style ? styled(style, inert(text), { validateStream: false }) : inert(text));
}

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
