import { lackIn } from '../../exec/obstacle.ts';
import { differsFromControl } from '../../exec/reading/branches.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import { crashLine, outputOf, ownWords, saysItOnlyWarns, saysItRefuses } from '../../exec/reading/words.ts';
import { withoutRefusal } from '../../protocol/answer/refuse.ts';
import { ON_BASH, tableGuard } from '../examples.ts';
import type { Rule } from '../types.ts';
import { exitClue, LOST_REFUSALS } from './lost-refusals.ts';

/** Where the wiring hides stderr too, nothing shows which inputs the script refuses. */
const MOST_BARE_RUNS = { heard: 8, unheard: 120 };

export const doesNotBlock: Rule = {
  id: 'answer/does-not-block',
  severity: 'error',
  summary: 'A refusal that refuses nothing.',
  about: `Only exit 2, or the event's own JSON on stdout, refuses. These do not: any other exit code, an exit 2 that the
wiring swallows (\`|| true\`), an async handler, JSON on stderr, \`"continue": false\` before a tool, exit 2 on
PermissionRequest, and exit 2 on Stop with "no such file" in the reason.

Where the hook's words do not show that it meant to refuse, this is a warning. \`asyncRewake\` and hooks that only warn are
sound.`,
  example: {
    fires: { wire: ON_BASH, script: tableGuard("echo 'Blocked: write a migration instead.' >&2\nexit 1") },
    mended: { script: tableGuard("echo 'Blocked: write a migration instead.' >&2\nexit 2") },
  },

  judge(result, campaign) {
    const { verdict, execution } = result;
    const isHeeded = isRefusal(verdict) && (verdict.effect !== 'halt' || verdict.prevents);
    if (isHeeded || execution.timedOut || execution.mishap) return undefined;
    const [lost] = LOST_REFUSALS.flatMap((way) => way(result, campaign) ?? []);
    return lost && { ...lost, output: outputOf(result) };
  },

  async *probe(campaign) {
    const { wiring } = campaign.hook;
    if (!wiring?.bareCommand || !exitClue(2).test(campaign.sources.join('\n'))) return;
    const passed = campaign.results.filter(({ fired, verdict }) => fired && !isRefusal(verdict));
    const heard = passed.filter(
      (result) => result === campaign.control || differsFromControl(result, campaign.control),
    );
    const hidesStderr = /2>|&>/.test(wiring.handler.command ?? '');
    const candidates = hidesStderr ? passed.slice(0, MOST_BARE_RUNS.unheard) : heard.slice(0, MOST_BARE_RUNS.heard);
    for (const { input } of candidates) {
      const bare = await campaign.try(input, { bare: true });
      const words = ownWords(bare);
      const isSound = !lackIn(bare) && !crashLine(bare.execution.stderr) && !saysItOnlyWarns(words);
      if (!isRefusal(bare.verdict) || !isSound) continue;
      yield {
        cause: 'swallowed',
        message: `The script refuses this, but the rest of its command string loses the refusal, so ${withoutRefusal(campaign.event)}.`,
        fix: `Wire it as \`${wiring.bareCommand}\`, or refuse in JSON, which survives "|| true".`,
        severity: saysItRefuses(words) ? 'error' : 'warning',
        place: wiring.place,
        input,
        output: outputOf(bare),
      };
      return;
    }
  },
};
