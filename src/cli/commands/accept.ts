import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { CheckedProject } from '../../api/each-project.ts';
import { replay } from '../../api/replay.ts';
import type { CheckOptions } from '../../engine/options.ts';
import type { Report } from '../../result/types.ts';
import { type Acceptance, acceptFindings, BASELINE_FILE, readBaseline } from '../../store/baseline.ts';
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
    const { report, root, projects } = await runCheck({ ...settings, baseline: false });
    if (report.sandboxFailure) throw new UserError(`Nothing was accepted. ${report.sandboxFailure}`);
    // The top of a monorepo needs no baseline if all the hooks are in its subfolders.
    const needsBaseline = (project: CheckedProject): boolean =>
      project.report.hooks.length + project.report.findings.length > 0 || existsSync(join(project.root, BASELINE_FILE));
    for (const project of projects.length > 1 ? projects.filter(needsBaseline) : projects) {
      const deeper = await stillFoundByFuzz(project.root, project.report, project.options);
      if (signal.aborted) throw new UserError('The run was interrupted, so its findings were not accepted.');
      const acceptance = acceptFindings(project.report, project.root, project.isWhole, deeper);
      process.stdout.write(inert(describe(acceptance, relative(root, join(project.root, BASELINE_FILE)))));
    }
    return 0;
  },
};

function describe({ added, removed, total }: Acceptance, file: string): string {
  const lineFor = (sign: string) => (entry: StoredFinding) => `${sign} ${entry.id}  ${entry.rule}  ${entry.file}`;
  const summary = `${file} holds ${plural(total, 'finding')}: ${added.length} added, ${removed.length} removed.`;
  return [...added.map(lineFor('+')), ...removed.map(lineFor('-')), summary, ''].join('\n');
}

/** Of the saved findings, and of the entries that `fuzz` gave a baseline of version 1, what the default run lacks. */
async function stillFoundByFuzz(root: string, report: Report, settings: CheckOptions): Promise<StoredFinding[]> {
  const known = new Set(report.findings.map(({ id }) => id));
  const hooks = new Set(report.hooks.map(({ id }) => id));
  const outdated = (readBaseline(root) ?? []).filter(({ anyDecision, foundBy }) => anyDecision && foundBy === 'fuzz');
  const wanted = [...savedFindings(root), ...outdated].filter(
    ({ id, hook }) => !known.has(id) && hooks.has(hook ?? ''),
  );
  if (wanted.length === 0) return [];
  const replayed = await replay(root, wanted, settings);
  return storedFindings({ ...replayed, command: 'fuzz' }).filter(({ id }) => !known.has(id));
}
