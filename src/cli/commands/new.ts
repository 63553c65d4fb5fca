import { homedir } from 'node:os';
import { findStart } from '../../discover/root.ts';
import { carryOut, describeStep } from '../../init/carry-out.ts';
import { POLICY_OPTIONS } from '../../new/kinds.ts';
import { planHook } from '../../new/plan.ts';
import { realPath } from '../../support/system/stat.ts';
import { inert } from '../../support/text/inert.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: 'guard|stop|formatter|context',
  about: `Writes a hook with its self-test, and wires it. The script is yours: one Python file, its policy at the top.
guard takes --refuse and --protect, stop and formatter take --run, and context takes --file, each any number of times.`,
  example: "hook-selftests new guard --refuse 'git push --force' --protect .env",
  options: [...POLICY_OPTIONS, 'dry-run'],

  async run(kinds, { refuse = [], protect = [], run = [], file = [], 'dry-run': dryRun }) {
    const cwd = realPath(process.cwd());
    const { root } = findStart(cwd, [], realPath(homedir()), false);
    const { script, wiring } = planHook(kinds.join(' '), { refuse, protect, run, file }, { root, cwd });
    const writes = [script, wiring].filter(({ kind }) => kind === 'write');
    if (!dryRun) for (const step of writes) carryOut(root, step);

    const diffs = writes.filter((step) => dryRun || step !== script).map(describeStep);
    const done = `${script.file} is written and wired. Its policy is at the top. Run \`hook-selftests\` to check it.`;
    const ending = writes.length === 0 ? `${script.file} is there already.` : dryRun ? 'Nothing was changed.' : done;
    process.stdout.write(inert(`${[...diffs, ending].join('\n')}\n`));
    return 0;
  },
};
