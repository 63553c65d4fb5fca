import { findFinding } from '../../api/find-finding.ts';
import { discover } from '../../discover/discover.ts';
import type { CheckOptions } from '../../engine/options.ts';
import { describePinned } from '../../pin/describe.ts';
import { pin } from '../../pin/pin.ts';
import { writePinned } from '../../pin/write.ts';
import type { StoredFinding } from '../../store/stored-finding.ts';
import { UserError } from '../../support/user-error.ts';
import { startProgress } from '../progress.ts';
import { checkOptions } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: 'HOOK',
  about: `Writes a self-test into a hook script, or adds cases to the one that it has. The cases are what the hook
does today: each decision, a near miss, and what it writes and starts. It prints a diff, which --write applies.
For a wiring file, its command strings get cases in hook-selftests.json. So does a script that can hold no test.
--finding adds a finding as a case, which fails until the hook is mended.`,
  example: 'hook-selftests pin .claude/hooks/guard.sh --write',
  options: ['write', 'finding', 'event', 'tool', 'jobs', 'timeout', 'user', 'no-sandbox'],

  async run(paths, options, signal) {
    if (paths.length > 1 || (paths.length === 0 && options.finding === undefined)) {
      throw new UserError('Name one hook script, as in: hook-selftests pin .claude/hooks/guard.sh');
    }
    const scope = checkOptions(paths, options, signal);
    const found = options.finding === undefined ? undefined : await lookUp(options.finding, scope);
    const progress = startProgress(false);
    const chosen = { ...scope, paths: found?.paths ?? paths, onProgress: progress.hear };
    const pinned = await pin(chosen, found?.finding).finally(progress.end);
    signal.throwIfAborted();
    if (options.write && pinned.source !== pinned.before) writePinned(pinned);
    process.stdout.write(describePinned(pinned, { written: Boolean(options.write), toTerminal: process.stdout.isTTY }));
    return 0;
  },
};

async function lookUp(id: string, scope: CheckOptions): Promise<{ finding: StoredFinding; paths: string[] }> {
  const { root, hooks } = discover({ cwd: process.cwd(), paths: scope.paths, user: scope.user });
  const finding = await findFinding(root, id, scope);
  const script = hooks.find((hook) => hook.id === finding.hook)?.script;
  if (!script)
    throw new UserError(
      `Finding ${finding.id} is about ${finding.file}, not about ${scope.paths?.[0] ?? 'a hook script'}.`,
    );
  return { finding, paths: [script.path] };
}
