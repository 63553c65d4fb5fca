import { passed, refuses } from '../../exec/reading/outcome.ts';
import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../campaign.ts';

/** Runs both again, each in a new process. */
export async function differAfresh(campaign: Campaign, refused: Input, passing: Input): Promise<boolean> {
  const [one, other] = await campaign.tryAll([refused, passing], { fresh: true });
  return one !== undefined && other !== undefined && refuses(one.verdict) && passed(other);
}
