import { withoutRefusal } from '../../protocol/answer/refuse.ts';
import { lackIn } from '../../trial/obstacle.ts';
import { differsFromControl } from '../../trial/reading/branches.ts';
import { isRefusal } from '../../trial/reading/outcome.ts';
import { crashLine, outputOf, ownWords, saysItOnlyWarns, saysItRefuses } from '../../trial/reading/words.ts';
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

  judge(trial, lab) {
    const { verdict, execution } = trial;
    const isHeeded = isRefusal(verdict) && (verdict.effect !== 'halt' || verdict.prevents);
    if (isHeeded || execution.timedOut || execution.mishap) return undefined;
    const [lost] = LOST_REFUSALS.flatMap((way) => way(trial, lab) ?? []);
    return lost && { ...lost, output: outputOf(trial) };
  },

  async *probe(lab) {
    const { wiring } = lab.hook;
    if (!wiring?.bareCommand || !exitClue(2).test(lab.sources.join('\n'))) return;
    const passed = lab.trials.filter(({ fired, verdict }) => fired && !isRefusal(verdict));
    const heard = passed.filter((trial) => trial === lab.control || differsFromControl(trial, lab.control));
    const hidesStderr = /2>|&>/.test(wiring.handler.command ?? '');
    const candidates = hidesStderr ? passed.slice(0, MOST_BARE_RUNS.unheard) : heard.slice(0, MOST_BARE_RUNS.heard);
    for (const { input } of candidates) {
      const bare = await lab.try(input, { bare: true });
      const words = ownWords(bare);
      const isSound = !lackIn(bare) && !crashLine(bare.execution.stderr) && !saysItOnlyWarns(words);
      if (!isRefusal(bare.verdict) || !isSound) continue;
      yield {
        cause: 'swallowed',
        message: `The script refuses this, but the rest of its command string loses the refusal, so ${withoutRefusal(lab.event)}.`,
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
