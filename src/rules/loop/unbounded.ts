import type { Input } from '../../generate/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { distinct } from '../../support/lists.ts';
import { lackIn, mentionsLack } from '../../trial/obstacle.ts';
import { cluesIn } from '../../trial/reading/words.ts';
import type { Trial } from '../../trial/types.ts';
import type { Lab } from '../lab.ts';
import type { Observation, Rule } from '../types.ts';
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

  async *probe(lab) {
    if (!factsOf(lab.event).holdsAgent) return;
    for (const start of await startingPoints(lab)) {
      const play = await playRounds(lab, start);
      if (play.end === 'lets-go' || (play.end === 'out-of-time' && play.rounds < TELLING_ROUNDS)) continue;
      yield observe(lab, start, play);
      return;
    }
  },
};

/** The plainest inputs on which the hook holds the agent, one for each reason that it gives. */
async function startingPoints(lab: Lab): Promise<Input[]> {
  const plain = lab.control?.input ?? { event: lab.event, fields: {} };
  const tried = [...(await lab.tryAll([plain, { ...plain, scene: { dirty: true } }])), ...lab.trials];
  // A reason that the author can meet at home makes the better example.
  const holding = tried
    .filter((trial) => holds(trial) && !lackIn(trial))
    .sort((a, b) => Number(mentionsLack(a)) - Number(mentionsLack(b)));
  const reasonOf = ({ verdict, input }: Trial): string => `${input.scene?.dirty} ${verdict.toModel[0]?.slice(0, 200)}`;
  return distinct(distinct(holding, reasonOf).map(({ input }) => input)).slice(0, MOST_STARTS);
}

function observe({ event, sources }: Lab, input: Input, { end, rounds, last }: Play): Observation {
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
