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
repeats itself with nothing changed. On TaskCompleted and TeammateIdle this is a note. Where the hook was waiting for \`gh\` or
another program that gives no answer here, or holds only while a variable of its own is set or a hidden file that no hook writes is there, it is a warning. Where its reason names
a marker file that ends the hold, it is a note.

A counter or a fingerprint is as good as \`stop_hook_active\`. The client's own cap of 8 refusals is no guard, since a tool
call between two stops defeats it. An \`asyncRewake\` hook that exits 2 on Stop holds the agent too.`,
  example: {
    fires: { wire: { event: 'Stop' }, script: reminder('') },
    mended: { script: reminder('jq -e .stop_hook_active >/dev/null && exit 0\n') },
  },

  async *experiment(campaign) {
    if (!factsOf(campaign.event).holdsAgent) return;
    const isOneFault = !campaign.model.code.includes('stop_hook_active');
    const found: Diagnostic[] = [];
    for (const start of startingPoints(campaign)) {
      const play = await playRounds(campaign, start.input);
      if (play.end === 'lets-go' || play.keepsInvention) continue;
      const doubt = await doubtAbout(start, play, campaign);
      found.push(observe(campaign, start, play, doubt));
      if (isOneFault && !doubt) break;
    }
    // A hook that never asks has one fault, however many reasons it gives.
    yield* isOneFault ? sortBy(found, [({ severity = 'error' }) => rankOf(severity)]).slice(0, 1) : found;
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
  doubt?: Doubt,
): Diagnostic {
  const hasFlag = factsOf(event).input.includes('stop_hook_active');
  const readsFlag = model.code.includes('stop_hook_active');
  const how =
    end === 'repeats'
      ? 'It gives the same answer again with nothing changed'
      : `It still refuses after ${rounds} rounds`;
  const flagAdvice = readsFlag ? 'Its check of stop_hook_active does not take: the value is a JSON boolean. ' : '';
  return {
    cause: 'holds',
    message: `The hook does not let go${doubt ? ` ${doubt.when}` : ''}. ${how}, so an agent that cannot satisfy it goes on without end.`,
    fix: hasFlag
      ? `${flagAdvice}Exit 0, with no output, when stop_hook_active is true, or count the rounds in a file.`
      : 'Count the rounds in a file, and let go after a few.',
    severity: hasFlag ? (doubt?.severity ?? 'error') : 'note',
    decision: readsFlag ? result.decision?.key : undefined,
    names: 'stop_hook_active',
    at: 'message',
    result,
    input: result.input,
    rounds: Math.min(rounds, ROUNDS_SHOWN),
    output: last?.verdict.toModel.join('\n'),
  };
}
