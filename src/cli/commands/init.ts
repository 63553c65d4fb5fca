import { carryOut, describeStep } from '../../init/carry-out.ts';
import { gitPath } from '../../init/git-hook.ts';
import { planInit } from '../../init/plan.ts';
import type { Step } from '../../init/types.ts';
import { inert } from '../../support/text/inert.ts';
import { plural } from '../../support/text/plural.ts';
import { UserError } from '../../support/user-error.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '',
  about: `Has every commit checked, through pre-commit, husky, lefthook or a plain git hook, and writes a GitHub workflow.
It shows each change, loses no line of yours, and changes nothing the second time. The gate never downloads the tool.`,
  example: 'hook-selftests init --dry-run',
  options: ['from', 'dry-run'],

  async run(positionals, { from, 'dry-run': dryRun }) {
    if (positionals.length > 0) throw new UserError('init takes no path. Run it inside the repository.');
    const root = gitPath(process.cwd(), '--show-toplevel');
    const { steps, notes } = planInit(root, process.cwd(), from);
    for (const step of steps) {
      process.stdout.write(inert(`${describeStep(step)}\n`));
      if (!dryRun) carryOut(root, step);
    }
    process.stdout.write(inert(`${[...notes, ending(steps, dryRun)].join('\n\n')}\n`));
    return 0;
  },
};

function ending(steps: Step[], dryRun = false): string {
  const writes = steps.filter((step) => step.kind === 'write');
  if (writes.length === 0) return 'Nothing was changed.';
  if (dryRun) return `Without --dry-run, this changes ${plural(writes.length, 'file')}.`;
  return `Changed ${plural(writes.length, 'file')}. To let only new findings count, run \`hook-selftests accept\`.`;
}
