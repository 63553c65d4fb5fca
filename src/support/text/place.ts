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
    let [low, high] = [0, lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file, line: low + 1, column: Math.max(0, offset - (lineStarts[low] ?? 0)) + 1 };
  };
}
