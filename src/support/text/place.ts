import sortedLastIndex from 'es-toolkit/compat/sortedLastIndex';

/** A spot in a file. `file` is relative to the project, or starts with `~/`. Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

/** Turns offsets in `source` into places. */
export function placesIn({ file, source }: { file: string; source: string }): (offset: number) => Place {
  const firstLine = source.startsWith('\uFEFF') ? 1 : 0;
  const lineStarts = [firstLine, ...Array.from(source.matchAll(/\n/g), ({ index }) => index + 1)];
  return (offset) => {
    const line = Math.max(1, sortedLastIndex(lineStarts, offset));
    return { file, line, column: Math.max(0, offset - (lineStarts[line - 1] ?? 0)) + 1 };
  };
}
