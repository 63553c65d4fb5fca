import type { Report } from '../result/types.ts';

/** What a reader must know before trusting the lack of findings, a sentence each. */
export function caveatsOf({ sandboxFailure, interrupted, problems, baseline, unstaged = [] }: Report): string[] {
  return [
    ...(sandboxFailure ? [`No hook was run. ${sandboxFailure}`] : []),
    ...(interrupted ? ['The run was interrupted, so this report is incomplete.'] : []),
    ...unstaged.map((file) => `${file} was checked as the commit will have it, which is not as it is on disk.`),
    ...problems.map(({ file, cause }) => `${file} was not checked: ${cause}`),
    ...(baseline?.accepted ? [`Findings hidden by the baseline: ${baseline.accepted}.`] : []),
    ...(baseline?.isOutdated
      ? [
          'The baseline has entries of version 1, which also hide new faults of their kind. "hook-selftests accept" upgrades them.',
        ]
      : []),
    ...(baseline?.stale ?? []).map(
      ({ id, rule, file }) => `Baseline entry ${id} (${rule} in ${file}) no longer occurs.`,
    ),
  ];
}
