import type { Read } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';

export function filesReadIn({ trace }: RunResult): Read[] {
  return trace?.reads.filter(({ kind }) => kind === 'file') ?? [];
}
