import type { Finding, Report, Severity } from './types.ts';

/** The gravest first. */
export const SEVERITIES = ['error', 'warning', 'note'] as const;

export type FailOn = 'error' | 'warning' | 'never';

export function rankOf(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}

export function fails({ severity }: Finding, failOn: FailOn): boolean {
  return failOn !== 'never' && rankOf(severity) <= rankOf(failOn);
}

/** A search that the user has asked for reports mostly warnings. */
export function usualFailOn(command: Report['command'] | undefined): Exclude<FailOn, 'never'> {
  return command === 'fuzz' || command === 'mutate' ? 'warning' : 'error';
}
