import { sortBy } from 'es-toolkit';
import type { Hook, Project } from '../../discover/types.ts';
import { withRepeatsFolded } from '../../inputs/repeats.ts';
import { findingId } from '../../result/id.ts';
import { rankOf } from '../../result/severity.ts';
import type { Finding } from '../../result/types.ts';
import type { Diagnostic, Rule } from '../../rules/types.ts';
import { withoutMiddle } from '../../support/text/shorten.ts';
import type { CheckOptions } from '../options.ts';
import { placeOfDiagnostic, sourceLineAt } from './locate.ts';
import { reproduceCommand } from './reproduce.ts';

const LONGEST_OUTPUT = 6000;

/** Collects a run's findings. A later diagnostic of the same cause replaces the earlier, unless that is graver. */
export class Findings {
  readonly #byId = new Map<string, Finding>();
  readonly #saidOnce = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly options: CheckOptions,
  ) {}

  get all(): Finding[] {
    const sorted = sortBy([...this.#byId.values()], ['file', 'line', 'column', 'rule', 'id']);
    const isRepeat = (finding: Finding): boolean =>
      this.#saidOnce.has(finding.rule) && sorted.find(({ rule }) => rule === finding.rule) !== finding;
    return sorted.map((finding) => (isRepeat(finding) ? { ...finding, severity: 'note' } : finding));
  }

  of(hook: Hook): Finding[] {
    return [...this.#byId.values()].filter((finding) => finding.hook === hook.id);
  }

  replace(findings: Finding[]): void {
    for (const finding of findings) this.#byId.set(finding.id, finding);
  }

  /** With `guessed`, the finding rests on a guess at the hook's event, and is a warning at most. */
  add(rule: Rule, diagnostic: Diagnostic, about?: Hook, guessed = false): void {
    const { cause, message, fix, also, output, rounds, assumed } = diagnostic;
    const [input, refused] = withRepeatsFolded([diagnostic.input, diagnostic.refused]);
    const hook = diagnostic.hook ?? about;
    const place = placeOfDiagnostic(diagnostic, hook, this.project);
    const id = findingId({ rule: rule.id, hook: hook?.id ?? null, file: place.file, cause }, diagnostic.decision);
    const severity = diagnostic.severity ?? rule.severity;
    const finding: Finding = {
      id,
      rule: rule.id,
      severity: guessed && severity === 'error' ? 'warning' : severity,
      cause,
      assumed,
      hook: hook?.id ?? null,
      plugin: (hook?.wiring?.in ?? this.project.wiringFiles.find(({ file }) => file === place.file))?.plugin,
      file: place.file,
      line: place.line,
      column: place.column,
      sourceLine: sourceLineAt(place, this.project, hook),
      message: guessed && input ? `${message} (Nothing wires it, so ${input.event} is a guess.)` : message,
      fix,
      event: input?.event,
      input: input?.fields ?? null,
      scene: input?.scene && Object.keys(input.scene).length > 0 ? input.scene : undefined,
      transcript: input?.transcript,
      before: input?.before,
      refused: refused?.fields,
      also,
      output: output?.trim() ? withoutMiddle(output.trimEnd(), LONGEST_OUTPUT, '\n') : undefined,
      reproduce: reproduceCommand({ id, rule: rule.id, hook, input, rounds }, this.options),
    };
    if (rule.oncePerProject) this.#saidOnce.add(rule.id);
    const earlier = this.#byId.get(id);
    if (!earlier) this.options.onProgress?.({ type: 'found', finding });
    if (!earlier || rankOf(finding.severity) <= rankOf(earlier.severity)) this.#byId.set(id, finding);
  }
}
