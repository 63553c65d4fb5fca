import type { CheckOptions } from '../engine/options.ts';
import { readBaseline } from '../store/baseline.ts';
import { savedFindings } from '../store/saved.ts';
import { type StoredFinding, storedFindings } from '../store/stored-finding.ts';
import { UserError } from '../support/user-error.ts';
import { check } from './check.ts';
import { replay } from './replay.ts';

/** The finding whose id starts so, with its input: a saved one, an accepted one, or else one of a default run. */
export async function findFinding(root: string, prefix: string, options: CheckOptions): Promise<StoredFinding> {
  const known = findStored(root, prefix);
  if (known?.input) return known;

  // The baseline does not keep the inputs that a default run finds again.
  const report = await (known
    ? replay(root, [known], options)
    : check({ ...options, command: 'check', baseline: false }));
  if (report.sandboxFailure) throw new UserError(report.sandboxFailure);
  const found = theOne(prefix, storedFindings(report)) ?? known;
  if (found) return found;
  throw new UserError(
    `No finding's id starts with "${prefix}": none is saved or accepted, and a default run makes none.`,
  );
}

export function findStored(root: string, prefix: string): StoredFinding | undefined {
  return theOne(prefix, [...(readBaseline(root) ?? []), ...savedFindings(root)]);
}

function theOne(prefix: string, findings: StoredFinding[]): StoredFinding | undefined {
  const matches = new Map(findings.filter(({ id }) => id.startsWith(prefix)).map((finding) => [finding.id, finding]));
  if (matches.size <= 1) return [...matches.values()][0];
  const lines = [...matches.values()].slice(0, 10).map(({ id, rule, file }) => `  ${id}  ${rule}  ${file}`);
  throw new UserError([`"${prefix}" starts ${matches.size} ids. Give more of it.`, ...lines].join('\n'));
}
