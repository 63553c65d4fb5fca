import { isDeepStrictEqual } from 'node:util';
import { steadyWords } from '../../exec/reading/answer.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import { outputOf, ownWords, saysItRefuses } from '../../exec/reading/words.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Input } from '../../inputs/types.ts';
import { withoutRefusal } from '../../protocol/answer/refuse.ts';
import type { Campaign } from '../../search/campaign.ts';
import { statementKey } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { ON_BASH, tableGuard } from '../examples.ts';
import type { Rule } from '../types.ts';
import { exitsWith, LOST_REFUSALS, swallowedRefusal } from './lost-refusals.ts';

const MOST_BARE_RUNS = 120;

export const doesNotBlock: Rule = {
  id: 'answer/does-not-block',
  severity: 'error',
  summary: 'A refusal that refuses nothing.',
  about: `Only exit 2, or the event's own JSON on stdout, refuses. These do not: any other exit code, an exit 2 that the
wiring swallows (\`|| true\`), an async handler, JSON on stderr, \`"continue": false\` before a tool, exit 2 on
PermissionRequest, and exit 2 on Stop with "no such file" in the reason.

A mode that a variable or a file switches on is no fault if the hook refuses properly, in the same words, without it.

Where the hook's words do not show that it meant to refuse, this is a warning. \`asyncRewake\` and hooks that only warn are
sound.`,
  example: {
    fires: { wire: ON_BASH, script: tableGuard("echo 'Blocked: write a migration instead.' >&2\nexit 1") },
    mended: { script: tableGuard("echo 'Blocked: write a migration instead.' >&2\nexit 2") },
  },

  check(result, campaign) {
    const { verdict, execution } = result;
    const isHeeded = isRefusal(verdict) && (verdict.effect !== 'halt' || verdict.prevents);
    if (isHeeded || execution.timedOut || execution.stoppedBy) return undefined;
    const [lost] = LOST_REFUSALS.flatMap((way) => way(result, campaign) ?? []);
    return lost && !isLenientMode(result, campaign) ? { ...lost, output: outputOf(result) } : undefined;
  },

  async *experiment(campaign) {
    const { wiring } = campaign.hook;
    if (!wiring?.bareCommand || !exitsWith(campaign.model, 2)) return;
    const passed = campaign.results.filter(({ input, verdict }) => !isRefusal(verdict) && !input.invented);
    // Where the wiring hides stderr too, only the trace tells the ways through the script apart.
    const candidates = distinct(passed, ({ trace, input }) =>
      trace?.lines.some(({ path }) => path) ? trace.lines.map(statementKey).join() : JSON.stringify(input),
    ).slice(0, MOST_BARE_RUNS);
    for (const { input } of candidates) {
      const bare = await swallowedRefusal(input, campaign);
      if (!bare) continue;
      yield {
        cause: 'swallowed',
        message: `The script refuses this, but the rest of its command string loses the refusal, so ${withoutRefusal(campaign.event)}.`,
        fix: `Wire it as \`${wiring.bareCommand}\`, or refuse in JSON, which survives "|| true".`,
        severity: saysItRefuses(ownWords(bare)) ? 'error' : 'warning',
        place: wiring.place,
        input,
        output: outputOf(bare),
      };
      return;
    }
  },
};

/** The search has switched the hook to a mode in which it only warns, or serves another agent. */
function isLenientMode({ input, execution }: RunResult, { results }: Campaign): boolean {
  if (!input.invented) return false;
  const words = steadyWords(execution);
  const isDefault = ({ scene, fields }: Input): boolean =>
    input.scene?.env ? !scene?.env : input.scene?.files !== undefined && isDeepStrictEqual(fields, input.fields);
  return results.some(
    (other) => other.verdict.effect === 'block' && isDefault(other.input) && steadyWords(other.execution) === words,
  );
}
