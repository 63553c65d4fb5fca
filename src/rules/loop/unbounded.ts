import { lackIn, mentionsLack } from '../../exec/obstacle.ts';
import { cluesIn } from '../../exec/reading/words.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Input } from '../../inputs/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { distinct } from '../../support/lists.ts';
import type { Campaign } from '../campaign.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { holds, MOST_ROUNDS, type Play, playRounds } from './rounds.ts';

const MOST_STARTS = 4;
/** Fewer rounds than this say nothing: a deliberate loop may well have that many. */
const TELLING_ROUNDS = 12;

const reminder = (guard: string): string => `#!/bin/sh
${guard}test -f RELEASE.md && exit 0
echo 'Write the release notes first.' >&2
exit 2
`;

export const unbounded: Rule = {
  id: 'loop/unbounded',
  severity: 'error',
  summary: 'A Stop or SubagentStop hook never lets the agent go.',
  about: `Each refusal sends the agent back to work, and then the event comes again. The hook is played round by round, in a
clean and a dirty tree, with all that it wrote kept. It fails if it still holds the agent after ${MOST_ROUNDS} rounds, or
repeats itself with nothing changed. On TaskCompleted and TeammateIdle this is a note.

A counter or a fingerprint is as good as \`stop_hook_active\`. The client's own cap of 8 refusals is no guard, since a tool
call between two stops defeats it.`,
  example: {
    fires: { wire: { event: 'Stop' }, script: reminder('') },
    mended: { script: reminder('jq -e .stop_hook_active >/dev/null && exit 0\n') },
  },

  async *probe(campaign) {
    if (!factsOf(campaign.event).holdsAgent) return;
    for (const start of await startingPoints(campaign)) {
      const play = await playRounds(campaign, start);
      if (play.end === 'lets-go' || (play.end === 'out-of-time' && play.rounds < TELLING_ROUNDS)) continue;
      yield observe(campaign, start, play);
      return;
    }
  },
};

/** The plainest inputs on which the hook holds the agent, one for each reason that it gives. */
async function startingPoints(campaign: Campaign): Promise<Input[]> {
  const plain = campaign.control?.input ?? { event: campaign.event, fields: {} };
  const tried = [...(await campaign.tryAll([plain, { ...plain, scene: { dirty: true } }])), ...campaign.results];
  // A reason that the author can meet at home makes the better example.
  const holding = tried
    .filter((result) => holds(result) && !lackIn(result))
    .sort((a, b) => Number(mentionsLack(a)) - Number(mentionsLack(b)));
  const reasonOf = ({ verdict, input }: RunResult): string =>
    `${input.scene?.dirty} ${verdict.toModel[0]?.slice(0, 200)}`;
  return distinct(distinct(holding, reasonOf).map(({ input }) => input)).slice(0, MOST_STARTS);
}

function observe({ event, sources }: Campaign, input: Input, { end, rounds, last }: Play): Diagnostic {
  const hasFlag = factsOf(event).input.includes('stop_hook_active');
  const readsFlag = sources.some((source) => source.includes('stop_hook_active'));
  const how =
    end === 'repeats'
      ? 'It gives the same answer again with nothing changed'
      : `It still refuses after ${rounds} rounds`;
  const flagAdvice = readsFlag ? 'Its check of stop_hook_active does not take: the value is a JSON boolean. ' : '';
  return {
    cause: 'holds',
    message: `The hook does not let go. ${how}, so an agent that cannot satisfy it goes on without end.`,
    fix: hasFlag
      ? `${flagAdvice}Exit 0, with no output, when stop_hook_active is true, or count the rounds in a file.`
      : 'Count the rounds in a file, and let go after a few.',
    severity: hasFlag ? (end === 'out-of-time' ? 'warning' : 'error') : 'note',
    clues: ['stop_hook_active', ...cluesIn(last?.verdict.reason ?? last?.verdict.context ?? '')],
    input,
    rounds: Math.min(rounds, TELLING_ROUNDS),
    output: last?.verdict.toModel.join('\n'),
  };
}
