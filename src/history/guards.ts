import { memoize } from 'es-toolkit';
import type { Hook } from '../discover/types.ts';
import { searched } from '../engine/campaigns.ts';
import type { Session } from '../engine/session.ts';
import { type Executor, executorFor } from '../exec/executor.ts';
import { LONGEST_RUN_MS, runHook } from '../exec/run.ts';
import { selectHandlers } from '../exec/select.ts';
import { describeStop } from '../exec/stop-cause.ts';
import { describeUnrunnable } from '../exec/unrunnable.ts';
import { stage } from '../inputs/payload/stage.ts';
import { CANARY, ranCanary } from '../inputs/probes/canary.ts';
import type { Input } from '../inputs/types.ts';
import { timeoutSeconds } from '../protocol/start.ts';
import type { Backend } from '../sandbox/types.ts';
import { isIgnored } from '../store/settings.ts';
import { UserError } from '../support/user-error.ts';
import { type Answer, actionIn, actionOf, jointVerdict } from './answers.ts';

export function isGuard({ wiring }: Hook): boolean {
  return wiring?.event === 'PreToolUse' || wiring?.event === 'PermissionRequest';
}

/** The guards of one tree, in its sandbox. */
export class Guards {
  readonly backend: Backend;
  readonly #hooks: Hook[];
  /** A guard is tried when the first call reaches it. */
  readonly #executorOf = memoize((hook: Hook) => safeExecutor(this.session, hook));

  constructor(
    private readonly session: Session,
    /** The absolute paths that the user has named. */
    private readonly named: string[],
  ) {
    this.backend = session.sandbox.backend;
    this.#hooks = session.project.hooks.filter((hook) => isGuard(hook) && !isIgnored(session.settings, hook));
  }

  /** The answers of the guards that the client would start. A call that PreToolUse leaves open is taken to need permission. */
  async ask(input: Input): Promise<Answer[]> {
    const first = await this.#askOn(input);
    const isOpen = ['passes', 'rewrites', 'asks'].includes(actionOf(jointVerdict(first)));
    return isOpen ? [...first, ...(await this.#askOn({ ...input, event: 'PermissionRequest' }))] : first;
  }

  async #askOn(input: Input): Promise<Answer[]> {
    const hooks = this.#hooks.filter(({ wiring }) => wiring?.event === input.event);
    if (hooks.length === 0) return [];
    try {
      const parts = selectHandlers({ ...this.session.project, hooks }, stage(input).payload, { named: this.named });
      return await Promise.all(parts.filter(({ why }) => !why).map(({ hook }) => this.#answerOf(hook, input)));
    } catch (error) {
      // One call that cannot be staged, on a branch that git would not take say, must not cost all the others.
      if (error instanceof UserError) return hooks.map((hook) => ({ hook, why: error.message }));
      throw error;
    }
  }

  async #answerOf(hook: Hook, input: Input): Promise<Answer> {
    const executor = await this.#executorOf(hook);
    if (typeof executor === 'string') return { hook, why: executor };
    const ownLimitMs = hook.wiring ? timeoutSeconds(input.event, hook.wiring.handler) * 1000 : LONGEST_RUN_MS;
    const timeoutMs = Math.min(ownLimitMs, LONGEST_RUN_MS);
    const result = await executor.run(input, { timeoutMs });
    const { execution, lack } = result;
    if (execution.stoppedBy) return { hook, why: describeStop(execution.stoppedBy) };
    if (lack) return { hook, why: describeUnrunnable(lack) };
    if (execution.timedOut && timeoutMs < ownLimitMs) return { hook, why: `it takes more than ${timeoutMs / 1000} s` };
    if (actionIn(result) === 'passes') return { hook, result };
    // Most calls pass, so only the others are traced, to learn which decision they meet.
    const { decision } = execution.timedOut ? result : await executor.run(input, { timeoutMs, trace: true });
    return { hook, result: { ...result, decision } };
  }
}

/**
 * The user's commands were meant to be run once. So a guard gets them only after it has executed no canary, on any of
 * the ways through it that the search finds. Otherwise this says why it gets none.
 */
async function safeExecutor(session: Session, hook: Hook): Promise<Executor | string> {
  const { sandbox, project, options } = session;
  if (hook.wiring?.handler.type === 'command' && (await startsItsInput(session, hook)))
    return 'it executes its input, so it gets none of your calls';
  const campaign = await searched(session, hook);
  return typeof campaign === 'string' ? campaign : executorFor(sandbox, project, hook, options.warm !== false);
}

/** Unlike the canaries of the search, this one is sent past the handler's `if`. */
async function startsItsInput({ sandbox, project }: Session, hook: Hook): Promise<boolean> {
  const input = { event: hook.wiring?.event ?? '', fields: { tool_name: 'Bash', tool_input: { command: CANARY } } };
  const { execution } = await runHook(sandbox.run, project, hook, input, { force: true, timeoutMs: LONGEST_RUN_MS });
  return ranCanary(execution);
}
