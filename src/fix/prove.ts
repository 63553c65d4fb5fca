import { countBy } from 'es-toolkit';
import type { Project } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import type { Tree } from '../engine/scope/tree.ts';
import type { Finding, Mended } from '../result/types.ts';
import { readSettings, SETTINGS_FILE } from '../store/settings.ts';
import { UserError } from '../support/user-error.ts';
import type { Copy } from './copy.ts';
import { conflicts, type Draft, show, withChanges } from './draft.ts';
import { mendsFor } from './mends/index.ts';
import { type Check, type HookState, type Survey, signatureOf, survey } from './survey.ts';
import type { Mend, Problem } from './types.ts';
import { newRefusal, pairsOf, replay, wasDead, wrongVerdict } from './verdicts.ts';

/** A mend can bring the next fault to light, as a working exit 2 does a reason on stdout. */
const MOST_STEPS = 4;
/** Faults that do no harm while a hook does not start. */
const HARMFUL = /^(loop\/|effect\/injection|guard\/over-approves)/;

export interface Bench {
  copy: Copy;
  check: Check;
  options: CheckOptions;
}

/** The copy with the mends that are proved so far, and what is known of it. */
export interface State extends Survey {
  project: Project;
  draft: Draft;
}

export interface Proposal {
  problem: Problem;
  mend: Mend;
}

/** Tries mends on the copy. If they do not hold, the copy is put back, and the reason is returned. */
export async function prove(
  bench: Bench,
  state: State,
  proposals: Proposal[],
): Promise<{ state: State; mended: Mended[] } | string> {
  const { copy } = bench;
  const applied: Proposal[] = [];
  let { draft } = state;
  let reason = '';
  for (let step = 0, next = proposals; step < MOST_STEPS && next.length > 0; step++) {
    const earlier = draft;
    draft = withChanges(
      draft,
      next.map(({ mend }) => mend.change),
      copy,
    );
    applied.push(...next);
    show(copy, earlier, draft);
    const tree = copy.tree();
    const renamed = lostEntry(state.project, tree.project);
    if (renamed) {
      reason = `${SETTINGS_FILE} names the hook by its id ${renamed}, which would change`;
      break;
    }
    const trial = await tryOut(bench, tree, state, draft);
    const effects = applied.map(({ mend }) => mend.effect);
    const open = openFindings(trial, state, proposals, effects);
    const [first] = open;
    if (first) {
      const isOld = proposals.some(({ problem }) => kindOf(problem.finding) === kindOf(first));
      reason = isOld ? 'the finding would stay' : `it would bring ${first.rule}: ${first.message.replace(/\.$/, '')}`;
      next = together(problemsIn(trial.state).filter(({ finding }) => open.includes(finding)));
      continue;
    }
    reason = await wrongBehaviour(bench, trial, effects);
    if (!reason)
      return { state: trial.state, mended: applied.map((one) => mendedOf(one, trial, proposals.includes(one))) };
    break;
  }
  show(copy, draft, state.draft);
  return reason;
}

/** Each finding, with the hook as the copy has it now. */
export function problemsIn({ hooks, findings, project }: State): Problem[] {
  return [
    ...findings.map((finding) => ({ finding, project })),
    ...[...hooks.values()].flatMap(({ hook, findings: own }) => own.map((finding) => ({ finding, project, hook }))),
  ];
}

/** The best mend of each problem, as far as they can be made at once. */
export function together(problems: Problem[]): Proposal[] {
  const proposals: Proposal[] = [];
  for (const problem of problems) {
    const [mend] = mendsFor(problem);
    if (mend && !proposals.some((other) => conflicts(other.mend.change, mend.change)))
      proposals.push({ problem, mend });
  }
  return proposals;
}

export function kindOf({ rule, cause }: Finding): string {
  return `${rule} ${cause}`;
}

/** The id of a command string may be made of its text. */
function lostEntry(before: Project, after: Project): string | undefined {
  const has = ({ hooks }: Project, key: string): boolean => hooks.some(({ id }) => id === key);
  return readSettings(before.root).hooks.find(({ key }) => has(before, key) && !has(after, key))?.key;
}

/** `before` and `after` have only the hooks that the draft has changed. */
interface Trial {
  state: State;
  before: HookState[];
  after: HookState[];
}

async function tryOut({ copy, check, options }: Bench, tree: Tree, state: State, draft: Draft): Promise<Trial> {
  const { project } = tree;
  const hooks = new Map(project.hooks.map((hook) => [copy.restore(signatureOf(hook, project)), hook]));
  const only = [...hooks].flatMap(([signature, { id }]) => (state.hooks.has(signature) ? [] : id));
  const found = await survey(tree, check, { ...options, only, changed: undefined, shard: undefined }, copy.restore);
  options.signal?.throwIfAborted();
  if (found.report.sandboxFailure) throw new UserError(found.report.sandboxFailure);
  const all = [...hooks].map(([signature, hook]): [string, HookState] => {
    const known = (found.hooks.get(signature) ?? state.hooks.get(signature)) as HookState;
    return [signature, { ...known, hook }];
  });
  return {
    state: { project, draft, findings: found.findings, hooks: new Map(all) },
    before: [...state.hooks].flatMap(([signature, known]) => (hooks.has(signature) ? [] : known)),
    after: all.flatMap(([signature, known]) => (found.hooks.has(signature) ? known : [])),
  };
}

/** The findings that should have gone, and those that are new. Ids change with the edited lines, so kinds are counted. */
function openFindings(trial: Trial, state: State, proposals: Proposal[], effects: Mend['effect'][]): Finding[] {
  const pairs = pairsOf(trial.before, trial.after);
  const isDead = (before: HookState): boolean => wasDead({ before, after: before });
  const known = trial.before.flatMap((before) =>
    before.findings.filter(({ rule }) => !(isDead(before) && HARMFUL.test(rule))),
  );
  const isFault = ({ severity }: Finding): boolean => severity !== 'note';
  const allowed = countBy([...state.findings, ...known].filter(isFault), kindOf);
  const mended = countBy(proposals, ({ problem }) => kindOf(problem.finding));

  // The fault that kept a hook from working has also hidden the warnings about how it works.
  const wasHidden = (finding: Finding): boolean => {
    if (finding.severity !== 'warning' || HARMFUL.test(finding.rule) || kindOf(finding) in mended) return false;
    const pair = pairs.find(({ after }) => after.findings.includes(finding));
    const isRevived = effects.includes('revives') || (pair !== undefined && wasDead(pair));
    return isRevived || (effects.includes('refuses') && /^(guard|portable)\//.test(finding.rule));
  };
  const now = [...trial.state.findings, ...trial.after.flatMap(({ findings }) => findings)].filter(
    (finding) => isFault(finding) && !wasHidden(finding),
  );
  const counts = countBy(now, kindOf);
  const isTooMany = (kind: string): boolean =>
    (counts[kind] ?? 0) > Math.max(0, (allowed[kind] ?? 0) - (mended[kind] ?? 0));
  const untouched = problemsIn(trial.state)
    .map(({ finding }) => finding)
    .filter((finding) => proposals.some(({ problem }) => problem.finding === finding));
  return [...untouched, ...now.filter((finding) => isTooMany(kindOf(finding)))];
}

/** Empty if all is as it should be. */
async function wrongBehaviour({ options }: Bench, trial: Trial, effects: Mend['effect'][]): Promise<string> {
  const { project } = trial.state;
  const pairs = pairsOf(trial.before, trial.after);
  if (trial.after.some(({ result }) => result?.selftest === 'failed')) return 'its self-test fails';
  const isLost = (before: HookState): boolean =>
    before.outcomes.size > 0 && !pairs.some((pair) => pair.before === before);
  if (trial.before.some(isLost)) return 'a hook would be lost';
  await replay(pairs, project, options);
  return pairs.flatMap((pair) => wrongVerdict(pair, effects, project) ?? [])[0] ?? '';
}

function mendedOf(
  { problem: { finding, hook }, mend }: Proposal,
  { before, after }: Trial,
  isFirstStep: boolean,
): Mended {
  const all = pairsOf(before, after);
  const own = all.filter((pair) => [pair.before?.hook.id, pair.after.hook.id].includes(hook?.id));
  const pairs = own.length > 0 ? own : all;
  const unrun = pairs.find(({ after: { result } }) => result?.status === 'not-run');
  return {
    finding: finding.id,
    rule: finding.rule,
    file: mend.change.file,
    description: mend.description,
    nowRefuses: isFirstStep ? pairs.map(newRefusal).find(Boolean) : undefined,
    notRun: unrun?.after.result?.why,
  };
}
