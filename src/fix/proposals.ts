import type { Project } from '../discover/types.ts';
import type { Finding, ProposedMend } from '../result/types.ts';
import { placesIn } from '../support/text/place.ts';
import { mendsFor } from './mends/index.ts';
import type { Mend } from './types.ts';

/** The findings, each with the mend that `--fix` would try first. */
export function withMends(findings: Finding[], project: Project): Finding[] {
  const hooks = new Map(project.hooks.map((hook) => [hook.id, hook]));
  return findings.map((finding) => {
    // A mend is proved on real runs, and these do not show the fault yet.
    if (finding.assumed) return finding;
    const [mend] = mendsFor({ finding, project, hook: hooks.get(finding.hook ?? '') });
    return mend ? { ...finding, mend: proposalOf(mend) } : finding;
  });
}

function proposalOf({ description, change }: Mend): ProposedMend {
  const { file, edits, makesExecutable } = change;
  const placeAt = placesIn(change);
  const placed = edits
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, text }) => {
      const [from, to] = [placeAt(start), placeAt(end)];
      return { start, end, line: from.line, column: from.column, endLine: to.line, endColumn: to.column, text };
    });
  return { description, file, edits: placed, makesExecutable };
}
