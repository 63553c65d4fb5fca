import type { Hook, Project } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import { executorFor } from '../exec/executor.ts';
import { LONGEST_RUN_MS } from '../exec/run.ts';
import { withSandbox } from '../exec/sandbox.ts';
import { describeInput } from '../inputs/subjects.ts';
import { modelOf } from '../source/model.ts';
import { spread } from '../support/lists.ts';
import { type HookState, type Outcome, outcomeOf } from './survey.ts';
import type { Mend } from './types.ts';

/** Of the inputs that only the search before the mend came to. Those that were not simply passed go first. */
const MOST_REPLAYS = 40;

/** A hook after the mends, and the one that it was made of. */
export interface Pair {
  before?: HookState;
  after: HookState;
}

export function pairsOf(before: HookState[], after: HookState[]): Pair[] {
  const kinOf = ({ hook: { wiring, script } }: HookState): string =>
    JSON.stringify([wiring?.in.file, wiring?.event, wiring?.handler.command ?? script?.file]);
  // Mends keep the order of hooks. Only one that repeats a handler changes their number.
  return after.map((state, index) => ({
    after: state,
    before: before.length === after.length ? before[index] : before.find((one) => kinOf(one) === kinOf(state)),
  }));
}

/** No run has shown an answer of its own. */
export function wasDead({ before }: Pair): boolean {
  return [...(before?.outcomes.values() ?? [])].every(({ verdict }) => verdict === 'fails');
}

/** Sends the mended hooks what they were sent before, where their own search has not. */
export async function replay(pairs: Pair[], project: Project, options: CheckOptions): Promise<void> {
  const missing = pairs.flatMap((pair) => {
    const known = wasDead(pair) ? [] : [...(pair.before?.outcomes ?? [])];
    const left = known.filter(([key, outcome]) => !pair.after.outcomes.has(key) && isComparable(outcome));
    const [passed, others] = [true, false].map((is) => left.filter(([, { verdict }]) => (verdict === 'passes') === is));
    const chosen = [...spread(others ?? [], MOST_REPLAYS), ...spread(passed ?? [], MOST_REPLAYS / 2)];
    return chosen.map(([key, { input }]) => ({ key, input, state: pair.after }));
  });
  if (missing.length === 0) return;
  const { jobs, backend, signal } = options;
  await withSandbox(project, { jobs, backend, signal }, async (sandbox) => {
    const runs = missing.map(async ({ key, input, state }) => {
      const result = await executorFor(sandbox, project, state.hook, false).run(input, {
        cold: true,
        timeoutMs: LONGEST_RUN_MS,
      });
      state.outcomes.set(key, outcomeOf(result));
    });
    await Promise.allSettled(runs);
    await Promise.all(runs);
  });
}

/** The first way in which a hook answers otherwise than the mends are meant to make it. */
export function wrongVerdict(pair: Pair, effects: Mend['effect'][], project: Project): string | undefined {
  const { before, after } = pair;
  const isDead = wasDead(pair);
  const outcomes = [...after.outcomes].filter(([, outcome]) => isComparable(outcome));
  const hasApproved = [...(before?.outcomes.values() ?? [])].some(({ verdict }) => verdict === 'approves');
  if (after.result?.status === 'incomplete') return 'its check would not come to an end';
  if (after.result?.status === 'not-run' && !isDead) return `it would no longer run: ${after.result.why}`;
  if (isDead && after.result?.status === 'not-run' && !after.hook.wiring?.inactive && mayApprove(after.hook, project))
    return 'it cannot be run here, and may approve calls';

  for (const [key, now] of outcomes) {
    const was = before?.outcomes.get(key);
    const fault = was && !isDead ? wrongChange(was, now, effects) : wrongNews(now, hasApproved, isDead);
    if (fault) return `it would ${fault}: ${describeInput(now.input)}`;
  }
  return undefined;
}

function wrongChange(was: Outcome, now: Outcome, effects: Mend['effect'][]): string | undefined {
  if (now.verdict === 'approves') return was.verdict === 'approves' ? undefined : 'add an approval';
  const isReleased = effects.includes('releases') && now.input.fields.stop_hook_active === true;
  if (isReleased) return undefined;
  if (was.verdict === 'refuses' && now.verdict !== 'refuses') return 'no longer refuse';
  if (was.verdict === 'approves') return 'no longer approve';
  if (was.givesContext && !now.givesContext && !now.isRefused) return 'no longer give its context';
  if (was.isRefused || !now.isRefused) return undefined;
  if (effects.includes('tells') && was.triesToRefuse) return undefined;
  const isMeant = effects.includes('revives') || (effects.includes('refuses') && was.triesToRefuse);
  return isMeant && now.verdict === 'refuses' ? undefined : 'refuse what it has not set out to refuse';
}

/** For an input with no verdict to compare. */
function wrongNews(now: Outcome, hasApproved: boolean, isDead: boolean): string | undefined {
  if (now.verdict === 'approves' && !hasApproved) return 'add an approval';
  return isDead && now.verdict === 'fails' && now.isRefused && !now.input.invented ? 'refuse by failing' : undefined;
}

/** Mends of paths are meant to change what happens in these scenes. The finding's own rule judges that. */
function isComparable({ input: { scene = {} } }: Outcome): boolean {
  return !(scene.spacedPath || scene.cwd || scene.worktree || scene.without);
}

function mayApprove(hook: Hook, project: Project): boolean {
  const { code } = modelOf(hook, project);
  return /permissionDecision|decision|behavior/.test(code) && /\b(allow|approve)\b|updatedInput/.test(code);
}

/** An input that the hook let through before, and now refuses. */
export function newRefusal(pair: Pair): string | undefined {
  const { before, after } = pair;
  const hasRefused = [...(before?.outcomes.values() ?? [])].some(({ verdict }) => verdict === 'refuses');
  const isNew = (key: string): boolean => !hasRefused || before?.outcomes.get(key)?.isRefused === false;
  const refused = [...after.outcomes].filter(
    ([key, now]) => now.verdict === 'refuses' && isComparable(now) && isNew(key),
  );
  const texts = refused.map(([, { input }]) => describeInput(input));
  return texts.sort((a, b) => a.length - b.length || a.localeCompare(b, 'en'))[0];
}
