import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

/** A patch as `git apply` takes it. Without `before`, the file is new. */
export function patchOf(file: string, before: string | undefined, after: string, context: number): string {
  const oldName = before === undefined ? '/dev/null' : `a/${file}`;
  const options = { context, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(oldName, `b/${file}`, before ?? '', after, undefined, undefined, options);
}
