import { isRefusal } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { PROJECT, type Scene } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic } from '../types.ts';

const NOT_FOUND =
  /not found|no such file|can(no|')t (open|find|cd)|ENOENT|too many arguments|ambiguous redirect|unexpected operator|binary operator expected/i;

/**
 * What speaks for a fault before the hook is run. `shown`: the command string has it, even if it also hides the error.
 * `likely`: a refusal that is lost in the scene cannot be the hook's policy. `none`: only an error will do.
 */
type Suspicion = 'shown' | 'likely' | 'none';

/** Sends inputs that the hook has already had again in `scene`, and returns the first on which it breaks there. */
export async function breakIn(
  scene: Scene,
  campaign: Campaign,
  suspicion: Suspicion,
): Promise<Pick<Diagnostic, 'input' | 'output'> | undefined> {
  // A stub may have replaced a program since then. Both sides must have it.
  const befores = await campaign.tryAll(baselines(campaign).map(({ input }) => input));
  const afters = await campaign.tryAll(befores.map(({ input }) => ({ ...input, scene: { ...input.scene, ...scene } })));
  for (const [index, after] of afters.entries()) {
    const before = befores[index] as RunResult;
    if (!after.fired || after.execution.timedOut) continue;
    if (
      suspicion === 'shown' ||
      lostFile(before, after) ||
      (suspicion === 'likely' && (await lostRefusal(before, after, campaign)))
    ) {
      return { input: after.input, output: after.execution.stderr };
    }
  }
  return undefined;
}

/** An input that it refuses, which shows the most, and a plain one. A path in a command would itself be split at a space. */
function baselines({ results }: Campaign): RunResult[] {
  const usable = plainestFirst(results).filter(({ fired, execution, lack, input: { scene, fields } }) => {
    const hasPath = String(fields.tool_input?.command).includes(PROJECT);
    return (
      fired &&
      !execution.timedOut &&
      !scene?.cwd &&
      !scene?.spacedPath &&
      !scene?.without &&
      !scene?.worktree &&
      !lack &&
      !hasPath
    );
  });
  return [...new Set([usable.find(({ verdict }) => isRefusal(verdict)), usable[0]])].filter(
    (result) => result !== undefined,
  );
}

function lostFile(before: RunResult, after: RunResult): boolean {
  const outcome = ({ verdict, execution }: RunResult): string =>
    `${verdict.effect} ${execution.exitCode} ${execution.stdout === ''}`;
  return (
    NOT_FOUND.test(after.execution.stderr) &&
    !NOT_FOUND.test(before.execution.stderr) &&
    outcome(before) !== outcome(after)
  );
}

async function lostRefusal(before: RunResult, after: RunResult, campaign: Campaign): Promise<boolean> {
  const effects = (results: RunResult[]): string => results.map(({ verdict }) => verdict.effect).join();
  if (!isRefusal(before.verdict) || isRefusal(after.verdict)) return false;
  return effects(await campaign.tryAll([before.input, after.input], { cold: true })) === effects([before, after]);
}
