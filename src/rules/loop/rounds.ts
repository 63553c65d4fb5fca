import { isDeepStrictEqual } from 'node:util';
import type { RunResult } from '../../exec/types.ts';
import { roundInput } from '../../inputs/round.ts';
import type { Input } from '../../inputs/types.ts';
import { ownWrites } from '../../sandbox/writes.ts';
import type { Campaign } from '../../search/campaign.ts';

export const MOST_ROUNDS = 100;

export interface Play {
  end: 'lets-go' | 'repeats' | 'never-ends';
  rounds: number;
  last?: RunResult;
  /** The hook has changed a file that the search made up, which may not have been as it writes it. */
  keepsInvention?: boolean;
}

/** Sends the event again for as long as the hook holds the agent, with all that it wrote kept. */
export async function playRounds(campaign: Campaign, start: Input): Promise<Play> {
  // A hook may count its own refusals in the transcript, so for it something changes in each round.
  const readsTranscript = campaign.model.code.includes('transcript_path');
  const play: Play = { end: 'never-ends', rounds: 0 };
  const told: string[] = [];
  await campaign.series(async (send) => {
    while (play.rounds < MOST_ROUNDS) {
      const result = await send(roundInput(start, readsTranscript ? told : [], play.rounds));
      const previous = play.last;
      Object.assign(play, { rounds: play.rounds + 1, last: result });
      play.keepsInvention ||=
        start.invented && result.execution.written.some(({ path }) => path in (start.scene?.files ?? {}));
      told.push(result.verdict.toModel.join('\n'));
      if (!holds(result)) play.end = 'lets-go';
      else if (play.rounds > 2 && !readsTranscript && previous && repeats(previous, result)) play.end = 'repeats';
      if (play.end !== 'never-ends') return;
    }
  });
  return play;
}

/** An agent that is woken after its stop comes to another. */
export function holds({ verdict, input }: RunResult): boolean {
  return verdict.effect === 'block' || (verdict.wakes === true && input.event === 'Stop');
}

function repeats(previous: RunResult, result: RunResult): boolean {
  const state = ({ execution: { stdout, stderr, written } }: RunResult): unknown => [
    stdout,
    stderr,
    ownWrites(written),
  ];
  // The same write twice is no change, unless it is empty: then its time may be what counts.
  const touches = result.execution.written.some(({ text }) => text === '');
  return !touches && isDeepStrictEqual(state(previous), state(result));
}
