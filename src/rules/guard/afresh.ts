import type { Input } from '../../generate/types.ts';
import { passed, refuses } from '../../trial/reading/outcome.ts';
import type { Lab } from '../lab.ts';

/** Runs both again, each in a new process. */
export async function differAfresh(lab: Lab, refused: Input, passing: Input): Promise<boolean> {
  const [one, other] = await lab.tryAll([refused, passing], { fresh: true });
  return one !== undefined && other !== undefined && refuses(one.verdict) && passed(other);
}
