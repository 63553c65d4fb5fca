import { closeSync, constants, openSync, readSync } from 'node:fs';
import { extname } from 'node:path';
import { orUnreadable, readText } from '../../support/system/read.ts';
import { isFile } from '../../support/system/stat.ts';
import { hasScriptExtension } from './language.ts';
import { MARKER } from './marker.ts';

const head = Buffer.allocUnsafe(256 * 1024);
const marker = Buffer.from(MARKER);

/** A quick sieve for many files: whether this one is a script and has the marker's word anywhere. */
export function mayBeMarked(path: string): boolean {
  const named = hasScriptExtension(path);
  if (!named && (isData(path) || !isFile(path))) return false;
  const start = orUnreadable(path, () => readStart(path));
  if (!named && !/^\uFEFF?#!/.test(start.toString('utf8', 0, 5))) return false;
  return start.length < head.length ? start.includes(marker) : readText(path).includes(MARKER);
}

function isData(path: string): boolean {
  return /^\.(mdx?|txt|rst|html?|css|jsonl?|ya?ml|toml|xml|csv|lock|snap|map|png|jpe?g|svg|sample|orig|bak|tm?pl|example)$/.test(
    extname(path),
  );
}

function readStart(path: string): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return head.subarray(0, readSync(descriptor, head, 0, head.length, 0));
  } catch (error) {
    // Git also lists deleted files, and a link may lead to a folder or a FIFO.
    if (['ENOENT', 'EISDIR', 'ESPIPE'].includes((error as NodeJS.ErrnoException).code ?? ''))
      return head.subarray(0, 0);
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
