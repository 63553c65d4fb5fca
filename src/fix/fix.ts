import type { CheckOptions } from '../engine/options.ts';
import { workingTree } from '../engine/scope/tree.ts';
import type { Mended, Mending, Report } from '../result/types.ts';
import { copyTree } from './copy.ts';
import { type Draft, diffOf, save } from './draft.ts';
import { mendsFor } from './mends/index.ts';
import { type Bench, kindOf, type Proposal, problemsIn, prove, type State, together } from './prove.ts';
import { type Check, type HookState, signatureOf, survey } from './survey.ts';
import type { Problem } from './types.ts';

/**
 * Checks the project, tries each mend on a copy, and writes those that hold.
 * The report is of the files as they are afterwards.
 */
export async function fix(options: CheckOptions, check: Check, isDryRun = false): Promise<Report> {
  const tree = workingTree(options);
  const { root } = tree.project;
  const { report, ...found } = await survey(tree, check, options, String);
  const nothing: Mending = { isWritten: false, mended: [], declined: [], diff: '' };
  if (report.sandboxFailure || report.interrupted || !report.findings.some(({ mend }) => mend))
    return { ...report, mending: nothing };

  const copy = await copyTree(tree.project, options);
  try {
    const { project } = copy.tree();
    const hooks = project.hooks.map((hook): [string, HookState] => {
      const signature = copy.restore(signatureOf(hook, project));
      return [signature, { findings: [], outcomes: new Map(), ...found.hooks.get(signature), hook }];
    });
    const start: State = { project, draft: new Map(), findings: found.findings, hooks: new Map(hooks) };
    const { draft, ...outcome } = await mendAll({ copy, check, options }, start);
    const isWritten = !isDryRun && draft.size > 0;
    if (isWritten) save(draft, root);
    const last = isWritten ? await check(options) : report;
    const isKept = (id: string): boolean => isDryRun && outcome.mended.some(({ finding }) => finding === id);
    const findings = last.findings.map((finding) => (isKept(finding.id) ? finding : { ...finding, mend: undefined }));
    return { ...last, findings, mending: { ...outcome, isWritten, diff: diffOf(draft, root) } };
  } finally {
    copy.remove();
  }
}

/** Findings of one kind are tried in one go, and one by one if that fails. */
async function mendAll(bench: Bench, start: State): Promise<Pick<Mending, 'mended' | 'declined'> & { draft: Draft }> {
  let state = start;
  const mended: Mended[] = [];
  // By `keyOf`, so that a mend is tried again once another has changed its hook.
  const reasons = new Map<string, string>();
  const failedTogether = new Set<string>();
  const attempt = async (proposals: Proposal[]): Promise<string | undefined> => {
    const proof = await prove(bench, state, proposals);
    if (typeof proof === 'string') return proof;
    ({ state } = proof);
    mended.push(...proof.mended);
    return undefined;
  };

  for (;;) {
    const open = problemsIn(state).filter((problem) => !reasons.has(keyOf(problem)) && mendsFor(problem).length > 0);
    const problem = open.find(({ finding }) => finding.severity === 'error') ?? open[0];
    if (!problem) break;
    const kind = kindOf(problem.finding);
    const alike = failedTogether.has(kind) ? [] : together(open.filter(({ finding }) => kindOf(finding) === kind));
    if (alike.length > 1) {
      if (await attempt(alike)) failedTogether.add(kind);
      continue;
    }
    const key = keyOf(problem);
    for (const mend of mendsFor(problem)) {
      const reason = await attempt([{ problem, mend }]);
      reasons.set(key, reasons.get(key) ?? reason ?? 'the finding came back');
      if (!reason) break;
    }
  }

  const declined = problemsIn(state).flatMap((problem) => {
    const { id, rule, file } = problem.finding;
    const reason = reasons.get(keyOf(problem));
    return reason ? { finding: id, rule, file, reason } : [];
  });
  return { draft: state.draft, mended, declined };
}

function keyOf({ finding, hook, project }: Problem): string {
  const subject = hook
    ? signatureOf(hook, project)
    : project.wiringFiles.find(({ file }) => file === finding.file)?.source;
  return `${finding.id} ${subject}`;
}
