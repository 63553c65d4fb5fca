import { replay } from '../../api/replay.ts';
import type { CheckOptions } from '../../engine/options.ts';
import type { Report } from '../../result/types.ts';
import { acceptFindings, BASELINE_FILE } from '../../store/baseline.ts';
import { savedFindings } from '../../store/saved.ts';
import { type StoredFinding, storedFindings } from '../../store/stored-finding.ts';
import { inert } from '../../support/text/inert.ts';
import { plural } from '../../support/text/plural.ts';
import { UserError } from '../../support/user-error.ts';
import { checkOptions, runCheck } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: `Writes today's findings to ${BASELINE_FILE}, so that only new ones count, and drops the entries that
no longer occur. It also takes the saved findings of fuzz that still occur. Entries for other paths are kept.`,
  example: 'hook-selftests accept',
  options: ['jobs', 'timeout', 'user', 'event', 'tool', 'http', 'no-sandbox'],

  async run(paths, options, signal) {
    const settings = checkOptions(paths, options, signal);
    const { report, root } = await runCheck({ ...settings, baseline: false });
    if (report.sandboxFailure) throw new UserError(`Nothing was accepted. ${report.sandboxFailure}`);
    const deeper = await stillFoundByFuzz(root, report, settings);
    if (signal.aborted) throw new UserError('Nothing was accepted, because the run was interrupted.');

    const { added, removed, total } = acceptFindings(report, root, paths.length === 0, deeper);
    const lineFor = (sign: string) => (entry: StoredFinding) => `${sign} ${entry.id}  ${entry.rule}  ${entry.file}`;
    const summary = `${BASELINE_FILE} holds ${plural(total, 'finding')}: ${added.length} added, ${removed.length} removed.`;
    process.stdout.write(inert([...added.map(lineFor('+')), ...removed.map(lineFor('-')), summary, ''].join('\n')));
    return 0;
  },
};

async function stillFoundByFuzz(root: string, report: Report, settings: CheckOptions): Promise<StoredFinding[]> {
  const known = new Set(report.findings.map(({ id }) => id));
  const hooks = new Set(report.hooks.map(({ id }) => id));
  const saved = savedFindings(root).filter(({ id, hook }) => !known.has(id) && hooks.has(hook ?? ''));
  return saved.length > 0 ? storedFindings({ ...(await replay(root, saved, settings)), command: 'fuzz' }) : [];
}
