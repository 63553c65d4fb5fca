import { extname } from 'node:path';
import { orUnreadable, readPart, readText } from '../../support/system/read.ts';
import { isFile } from '../../support/system/stat.ts';
import { hasScriptExtension } from './language.ts';
import { SELFTEST_VARIABLE } from './marker.ts';

const head = Buffer.allocUnsafe(256 * 1024);
const marker = Buffer.from(SELFTEST_VARIABLE);

/** A quick sieve for many files: whether this one is a script and has the marker's word anywhere. */
export function mayBeMarked(path: string): boolean {
  const named = hasScriptExtension(path);
  if (!named && (isData(path) || !isFile(path))) return false;
  const start = orUnreadable(path, () => readStart(path));
  if (!named && !/^\uFEFF?#!/.test(start.toString('utf8', 0, 5))) return false;
  return start.length < head.length ? start.includes(marker) : readText(path).includes(SELFTEST_VARIABLE);
}

function isData(path: string): boolean {
  return /^\.(mdx?|txt|rst|html?|css|jsonl?|ya?ml|toml|xml|csv|lock|snap|map|png|jpe?g|svg|sample|orig|bak|tm?pl|example)$/.test(
    extname(path),
  );
}

function readStart(path: string): Buffer {
  try {
    return readPart(path, head);
  } catch (error) {
    // Git also lists deleted files, and a link may lead to a folder or a FIFO.
    if (['ENOENT', 'EISDIR', 'ESPIPE'].includes((error as NodeJS.ErrnoException).code ?? '')) return Buffer.alloc(0);
    throw error;
  }
}
