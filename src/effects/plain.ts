import { HOME, PROJECT } from '../sandbox/types.ts';

/** Text from the sandbox, with its paths as people write them. */
export function plain(text: string): string {
  return text.replaceAll(`${PROJECT}/`, '').replaceAll(PROJECT, '.').replaceAll(HOME, '~');
}
