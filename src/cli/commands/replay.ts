import { findFinding, findStored } from '../../api/find-finding.ts';
import { replay, stillRefuses } from '../../api/replay.ts';
import { discover } from '../../discover/discover.ts';
import type { Report } from '../../result/types.ts';
import type { StoredFinding } from '../../store/stored-finding.ts';
import { inert } from '../../support/text/inert.ts';
import { UserError } from '../../support/user-error.ts';
import { printReport } from '../output.ts';
import { checkOptions } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: 'ID [PATH...]',
  about: `Runs one finding's hook again, with its input. The start of the id is enough.
It is looked for among the saved findings of fuzz, in the baseline, and then in a default run.
Exit 0: it no longer occurs. Exit 1: it still does. Exit 2: there is no telling.`,
  example: 'hook-selftests replay 3f9a',
  options: ['format', 'output', 'jobs', 'timeout', 'user', 'event', 'tool', 'http', 'no-sandbox'],

  async run([prefix, ...paths], options, signal) {
    if (!prefix) throw new UserError('replay needs the id of a finding.');
    const settings = checkOptions(paths, options, signal);
    const { root } = discover({ cwd: process.cwd(), paths, user: options.user });
    const finding = findStored(root, prefix) ?? (await findFinding(root, prefix, settings));
    const report = await replay(root, [finding], settings);
    const occurs = report.findings.length > 0;
    const name = `${finding.id} (${finding.rule} in ${finding.file})`;
    const doubt = occurs ? undefined : whyInDoubt(finding, report, paths.length > 0, options.user);
    if (doubt) throw new UserError(`There is no telling whether ${name} still occurs: ${doubt}`);
    if (!occurs && !(await stillRefuses(finding, report, settings)))
      throw new UserError(`${name} is not mended: the hook no longer refuses the original input either.`);
    await printReport(report, options);
    const why = finding.hook && report.hooks.length === 0 ? ': its hook is gone or ignored' : '';
    process.stderr.write(inert(`${name} ${occurs ? 'still occurs' : `no longer occurs${why}`}.\n`));
    return occurs ? 1 : 0;
  },
};

function whyInDoubt(finding: StoredFinding, report: Report, isNarrowed: boolean, user = false): string | undefined {
  const [hook] = report.hooks;
  if (report.sandboxFailure) return report.sandboxFailure;
  if (report.interrupted) return 'the run was interrupted.';
  if (!user && /^[~/]/.test(finding.wiredIn ?? finding.file)) return 'it is in your own settings, so add --user.';
  if (!hook) return finding.hook && isNarrowed ? 'its hook is not among these paths.' : undefined;
  const isStatic = /^(wiring|portable)\//.test(finding.rule) && !finding.input;
  return hook.status === 'checked' || isStatic ? undefined : `${hook.id} was not checked in full (${hook.why}).`;
}
