import { sortBy } from 'es-toolkit';
import { groupBy } from '../support/lists.ts';
import type { Finding } from './types.ts';

const STEERING = 'respelling';
/** The words with which the search fills the gaps of a pattern. A real command shows a fault better. */
const FILLER = /\b(sample|other)\b/;
const GARBLING = 'Hand the payload on unchanged';
const UNHEARD = 'answer/unheard';
/** Rules that give a finding for each decision of a hook, though one mend mostly serves for all with the same cause. */
const PER_DECISION = [
  'guard/bypass',
  'guard/overblock',
  'answer/no-reason',
  'answer/malformed',
  'input/dead-test',
  UNHEARD,
];

/**
 * Of one script's warnings with one cause, all but the first become notes. A lost verdict comes before lost advice.
 * This is done after the baseline has been applied, so when the first is accepted the next one warns.
 */
export function withRepeatsAsNotes(findings: Finding[]): Finding[] {
  const warnings = findings.filter(({ severity }) => severity === 'warning');
  const firstHook = firstHooksOf(warnings);
  // The bypasses of a rule that only steers have one cause, and share their mend with whichever other cause is shown.
  const mendOf = (one: Finding): string => [firstHook.get(one), one.fix?.split('. ')[0]?.replace(/\.$/, '')].join('\0');
  const causes = new Map(
    warnings.flatMap((one) => (one.cause === STEERING ? [] : [[mendOf(one), one.cause] as const])),
  );
  const causeOf = (one: Finding): string => (one.cause === STEERING && causes.get(mendOf(one))) || one.cause;
  const firstOf = new Map<Finding, string>();
  // Whatever a hook says in vain, its mend is the same.
  const faultOf = (one: Finding): unknown[] => {
    if (PER_DECISION.includes(one.rule)) return [firstHook.get(one), one.rule === UNHEARD || causeOf(one)];
    // It comes of one idiom, which the project's scripts share.
    if (one.rule === 'guard/fails-open' && one.cause === 'large') return [one.fix];
    return [one.file, one.line, one.column, one.message];
  };
  // Each rule that meets a garbled payload tells of it, with the one mend.
  const keyOf = (one: Finding): unknown[] =>
    one.fix?.startsWith(GARBLING) ? [mendOf(one)] : [one.rule, ...faultOf(one)];
  for (const alike of groupBy(warnings, (one) => keyOf(one).join('\0'))) {
    // A finding whose line is not known stands at line 1.
    const [first] = sortBy(alike, [
      ({ cause }) => Number(cause !== 'failing check' && cause !== 'lost status'),
      ({ line }) => Number(line === 1),
      ({ refused }) => Number(FILLER.test(String(refused?.tool_input?.command))),
      // `-f` for `--force` is more ordinary than anything that must be added.
      ({ refused, input }) =>
        Number(
          refused !== undefined &&
            String(input?.tool_input?.command).length >= String(refused?.tool_input?.command).length,
        ),
    ]);
    for (const other of alike) if (first && other !== first) firstOf.set(other, first.id);
  }
  // Under `set -u`, a variable that never comes is a crash too.
  const phantoms = findings.filter(({ rule }) => rule === 'input/phantom');
  for (const crash of warnings.filter(({ rule }) => rule === 'input/crash')) {
    const phantom = phantoms.find(({ hook, cause }) => hook === crash.hook && crash.cause.startsWith(`${cause}: `));
    if (phantom) firstOf.set(crash, phantom.id);
  }
  return findings.map((finding) =>
    firstOf.has(finding) ? { ...finding, severity: 'note', repeats: firstOf.get(finding) } : finding,
  );
}

/** A script that is wired in several places is several hooks, each with the same finding at the same place. */
function firstHooksOf(findings: Finding[]): Map<Finding, Finding['hook']> {
  return new Map(
    groupBy(findings, ({ file, line, column, rule, cause }) => [file, line, column, rule, cause].join('\0')).flatMap(
      (same) => {
        const [first = null] = same.map(({ hook }) => hook).sort();
        return same.map((one) => [one, first] as const);
      },
    ),
  );
}

/** A repeat as the warning that it was, for work that counts or mends each fault. */
export function atOwnLevel(finding: Finding): Finding {
  return finding.repeats ? { ...finding, severity: 'warning' } : finding;
}
