import { check } from '../engine/check.ts';
import type { CheckOptions } from '../engine/types.ts';
import { UserError } from '../user-error.ts';
import { readBaseline } from './baseline.ts';
import { savedFindings } from './saved.ts';
import { type StoredFinding, storedFindings } from './stored-finding.ts';

/** The finding whose id starts so: a saved one, an accepted one, or else one of a default run. */
export async function findFinding(root: string, prefix: string, options: CheckOptions): Promise<StoredFinding> {
  const known = theOne(prefix, [...(readBaseline(root) ?? []), ...savedFindings(root)]);
  if (known?.input) return known;

  // The baseline does not keep the inputs that a default run finds again.
  const only = known && [known.hook ?? ''];
  const report = await check({ ...options, command: 'check', only, baseline: false });
  if (report.sandboxFailure) throw new UserError(report.sandboxFailure);
  const found = theOne(known?.id ?? prefix, storedFindings(report)) ?? known;
  if (found) return found;
  throw new UserError(
    `No finding's id starts with "${prefix}": none is saved or accepted, and a default run makes none.`,
  );
}

function theOne(prefix: string, findings: StoredFinding[]): StoredFinding | undefined {
  const matches = new Map(findings.filter(({ id }) => id.startsWith(prefix)).map((finding) => [finding.id, finding]));
  if (matches.size <= 1) return [...matches.values()][0];
  const lines = [...matches.values()].slice(0, 10).map(({ id, rule, file }) => `  ${id}  ${rule}  ${file}`);
  throw new UserError([`"${prefix}" starts ${matches.size} ids. Give more of it.`, ...lines].join('\n'));
}
