import type { Finding } from './types.ts';

/** Rules that give a finding for each decision of a hook, though one mend mostly serves for all with the same cause. */
const PER_DECISION = ['guard/bypass', 'guard/overblock', 'answer/unheard'];

/**
 * Of one hook's warnings with one cause, all but the first become notes. This is done after the baseline has been
 * applied, so when the first is accepted the next one warns.
 */
export function withRepeatsAsNotes(findings: Finding[]): Finding[] {
  const firsts = new Map<string, string>();
  return findings.map((finding) => {
    const { id, rule, hook, cause, severity } = finding;
    if (severity !== 'warning' || !PER_DECISION.includes(rule)) return finding;
    // Whatever a hook says in vain, its mend is the same.
    const key = [rule, hook, rule === 'answer/unheard' ? '' : cause].join('\0');
    const first = firsts.get(key);
    if (first) return { ...finding, severity: 'note', repeats: first };
    firsts.set(key, id);
    return finding;
  });
}

/** A repeat as the warning that it was, for work that counts or mends each fault. */
export function atOwnLevel(finding: Finding): Finding {
  return finding.repeats ? { ...finding, severity: 'warning' } : finding;
}
