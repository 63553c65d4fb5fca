import { existsSync } from 'node:fs';

export const SANDBOX_VARIABLE = 'HOOK_SELFTESTS_SANDBOX';

/** Where a Linux sandbox keeps its stand-ins. */
export const SANDBOX_FOLDER = '/run/hook-selftests';

/** Whether a hook has started us. The folder gives it away even when the hook has cleared its environment. */
export function insideSandbox(): boolean {
  return process.env[SANDBOX_VARIABLE] === '1' || existsSync(`${SANDBOX_FOLDER}/stand-ins`);
}
