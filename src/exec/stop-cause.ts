import { LIMITS } from '../sandbox/limits.ts';
import type { StopCause } from '../sandbox/types.ts';

const megabytes = (bytes: number): string => `${bytes / 1024 / 1024} MB`;

const WORDS: Record<StopCause, string> = {
  'output-flood': `it printed more than ${megabytes(LIMITS.outputBytes)}`,
  'process-flood': `it started more than ${LIMITS.processes} processes`,
  'memory-flood': `it took more than ${megabytes(LIMITS.memoryBytes)} of memory`,
  'disk-full': `it filled the sandbox's disk of ${megabytes(LIMITS.diskBytes)}`,
  'sandbox-died': 'the process that started it died',
};

export function describeStop(stoppedBy: StopCause): string {
  return WORDS[stoppedBy];
}
