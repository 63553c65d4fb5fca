import { createReadStream } from 'node:fs';

/** Far above the largest line that the client writes, which holds an image or a PDF. */
const LONGEST_LINE = 64 * 2 ** 20;

const CHUNK_BYTES = 2 ** 18;
const NEW_LINE = 0x0a;

/** The lines of a file of any size, as bytes, since most need not be decoded. One that is too long comes as undefined. */
export async function* linesOf(path: string): AsyncGenerator<Buffer | undefined> {
  let pieces: Buffer[] = [];
  let size = 0;
  const add = (piece: Buffer): void => {
    size += piece.length;
    if (size > LONGEST_LINE) pieces = [];
    else pieces.push(piece);
  };
  const take = (): Buffer | undefined => {
    const line = pieces.length > 1 ? Buffer.concat(pieces) : pieces[0];
    pieces = [];
    size = 0;
    return line;
  };

  for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(NEW_LINE); end >= 0; end = chunk.indexOf(NEW_LINE, start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
