import { sortBy } from 'es-toolkit';
import type { RunResult } from '../../exec/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { rankOf } from '../../result/severity.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { type Doubt, doubtAbout } from './doubts.ts';
import { holds, MOST_ROUNDS, type Play, playRounds } from './rounds.ts';

const MOST_STARTS = 8;
const ROUNDS_SHOWN = 12;

const reminder = (guard: string): string => `#!/bin/sh
${guard}test -f RELEASE.md && exit 0
echo 'Write the release notes first.' >&2
exit 2
`;

export const unbounded: Rule = {
  id: 'loop/unbounded',
  severity: 'error',
  summary: 'A Stop or SubagentStop hook never lets the agent go.',
  about: `Each refusal sends the agent back to work, and then the event comes again. The hook is played round by round, from each
decision that holds the agent, with all that it wrote kept. It fails if it still holds the agent after ${MOST_ROUNDS} rounds, or
repeats itself with nothing changed.

It is a warning where the hook waits for \`gh\` or another program that gives no answer here, or for a file that its reason names or
another hook writes. So it is where a variable of its own switches the hold on, or the mere presence of a hidden file that its reason
names or no hook writes. A gate that holds only while its check fails, and never names \`stop_hook_active\`, is a warning too.
It is a note on TaskCompleted and TeammateIdle, and where the reason names a marker file that ends the hold by being there.

A counter or a fingerprint is as good as \`stop_hook_active\`. The client's own cap of 8 refusals is no guard, since a tool
call between two stops defeats it. An \`asyncRewake\` hook that exits 2 on Stop holds the agent too.`,
  example: {
    fires: { wire: { event: 'Stop' }, script: reminder('') },
    mended: { script: reminder('jq -e .stop_hook_active >/dev/null && exit 0\n') },
  },

  async *experiment(campaign) {
    if (!factsOf(campaign.event).holdsAgent) return;
    const readsFlag = campaign.model.code.includes('stop_hook_active');
    const held: { start: RunResult; play: Play; doubt?: Doubt }[] = [];
    let hasGuard = false;
    for (const start of startingPoints(campaign)) {
      const play = await playRounds(campaign, start.input);
      hasGuard ||= readsFlag && play.end === 'lets-go';
      if (play.end === 'lets-go' || play.keepsInvention) continue;
      const doubt = await doubtAbout(start, play, campaign);
      held.push({ start, play, doubt });
      if (!readsFlag && !doubt) break;
    }
    const found = held.map(({ start, play, doubt }) => observe(campaign, start, play, hasGuard, doubt));
    // A hook with no guard that works has one fault, however many reasons it gives.
    yield* hasGuard ? found : sortBy(found, [({ severity = 'error' }) => rankOf(severity)]).slice(0, 1);
  },
};

/** For each decision that holds the agent, its plainest run. Earlier steps would be played again in each round. */
function startingPoints({ decisions }: Campaign): RunResult[] {
  const starts = [...decisions.values()].flatMap(
    ({ results }) =>
      results.find((result) => holds(result) && !result.input.before && !result.input.scene?.without) ?? [],
  );
  return sortBy(starts, [({ input }) => Number(input.invented ?? false)]).slice(0, MOST_STARTS);
}

function observe(
  { event, model }: Campaign,
  result: RunResult,
  { end, rounds, last }: Play,
  hasGuard: boolean,
  doubt?: Doubt,
): Diagnostic {
  const hasFlag = factsOf(event).input.includes('stop_hook_active');
  const readsFlag = model.code.includes('stop_hook_active');
  const how =
    end === 'repeats'
      ? 'It gives the same answer again with nothing changed'
      : `It still refuses after ${rounds} rounds`;
  const unheeded = 'It names stop_hook_active, a JSON boolean, but holds the agent whatever its value. ';
  const flagAdvice = hasGuard ? 'Its guard does not cover this refusal. ' : readsFlag ? unheeded : '';
  return {
    cause: 'holds',
    message: `The hook does not let go${doubt ? ` ${doubt.when}` : ''}. ${how}, so an agent that cannot satisfy it goes on without end.`,
    fix: hasFlag
      ? `${flagAdvice}Exit 0, with no output, when stop_hook_active is true, or count the rounds in a file.`
      : 'Count the rounds in a file, and let go after a few.',
    severity: hasFlag ? (doubt?.severity ?? 'error') : 'note',
    decision: readsFlag ? result.decision?.key : undefined,
    names: hasGuard ? undefined : 'stop_hook_active',
    at: 'message',
    result,
    input: result.input,
    rounds: Math.min(rounds, ROUNDS_SHOWN),
    output: last?.verdict.toModel.join('\n'),
  };
}
