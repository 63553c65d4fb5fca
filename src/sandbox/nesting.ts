import { existsSync } from 'node:fs';

export const SANDBOX_VARIABLE = 'HOOK_SELFTESTS_SANDBOX';

/** Where a Linux sandbox keeps its stand-ins. */
export const SANDBOX_FOLDER = '/run/hook-selftests';

/** A copy of the project, in a job's folder. */
const IN_A_COPY = /\/hook-selftests-\w+-\d+-\w+\/job-\w+\//;

/** Whether a hook has started us. The folders give it away even when the hook has cleared its environment. */
export function insideSandbox(): boolean {
  return (
    process.env[SANDBOX_VARIABLE] === '1' || existsSync(`${SANDBOX_FOLDER}/stand-ins`) || IN_A_COPY.test(process.cwd())
  );
}
