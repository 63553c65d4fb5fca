import type { SourceFile } from '../../source/model.ts';
import { javascriptCode } from './javascript.ts';
import { pythonCode } from './python.ts';
import { shellCode } from './shell.ts';
import type { Code, CodeReader } from './types.ts';

const READERS: Partial<Record<SourceFile['language'], CodeReader>> = {
  shell: shellCode,
  python: pythonCode,
  javascript: javascriptCode,
  typescript: javascriptCode,
};

/** Undefined for another language, and for a file that does not parse. */
export function codeOf(file: SourceFile): Code | undefined {
  return file.outline && READERS[file.language]?.(file);
}
