import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Script } from '../discover/types.ts';

/** A patch from the script to `changed`, as `git apply` takes it. */
export function diffTo({ file, source }: Script, changed: string, context: number): string {
  const options = { context, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${file}`, `b/${file}`, source, changed, undefined, undefined, options);
}
