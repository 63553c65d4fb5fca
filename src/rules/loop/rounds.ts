import { isDeepStrictEqual } from 'node:util';
import { roundInput } from '../../generate/round.ts';
import type { Input } from '../../generate/types.ts';
import { ownWrites } from '../../sandbox/writes.ts';
import type { Trial } from '../../trial/types.ts';
import type { Lab } from '../lab.ts';
import { unlessSpent } from '../lab.ts';

export const MOST_ROUNDS = 100;

export interface Play {
  end: 'lets-go' | 'repeats' | 'never-ends' | 'out-of-time';
  rounds: number;
  last?: Trial;
}

/** Sends the event again for as long as the hook holds the agent, with all that it wrote kept. */
export async function playRounds(lab: Lab, start: Input): Promise<Play> {
  // A hook may count its own refusals in the transcript, so for it something changes in each round.
  const readsTranscript = lab.sources.some((source) => source.includes('transcript_path'));
  const play: Play = { end: 'never-ends', rounds: 0 };
  const told: string[] = [];
  try {
    await lab.series(async (send) => {
      while (play.rounds < MOST_ROUNDS) {
        const trial = await send(roundInput(start, readsTranscript ? told : [], play.rounds));
        const previous = play.last;
        Object.assign(play, { rounds: play.rounds + 1, last: trial });
        told.push(trial.verdict.toModel.join('\n'));
        if (!holds(trial)) play.end = 'lets-go';
        else if (play.rounds > 2 && !readsTranscript && previous && repeats(previous, trial)) play.end = 'repeats';
        if (play.end !== 'never-ends') return;
      }
    });
  } catch (error) {
    unlessSpent(error);
    play.end = 'out-of-time';
  }
  return play;
}

export function holds({ verdict }: Trial): boolean {
  return verdict.effect === 'block';
}

function repeats(previous: Trial, trial: Trial): boolean {
  const state = ({ execution: { stdout, stderr, written } }: Trial): unknown => [stdout, stderr, ownWrites(written)];
  // The same write twice is no change, unless it is empty: then its time may be what counts.
  const touches = trial.execution.written.some(({ text }) => text === '');
  return !touches && isDeepStrictEqual(state(previous), state(trial));
}
