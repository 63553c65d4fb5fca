import { withRepeatsUnfolded } from '../inputs/repeats.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import { UserError } from '../support/user-error.ts';
import { expectationFor, wantOf } from './expectations.ts';
import type { Job } from './job.ts';
import { canBeSetUp } from './set-up.ts';
import type { Expectation } from './types.ts';

const LONGEST_CASE = 4000;
const SHOULD_PASS = ['guard/overblock', 'guard/over-approves'];

/** What a mended hook says to a finding's input, and whether the hook says so already. */
export async function expectationOf(
  finding: StoredFinding,
  { campaigns, runner }: Job,
): Promise<Expectation & { holds: boolean }> {
  const { id, rule, input, refused } = finding;
  const refuse = (why: string): UserError => new UserError(`Finding ${id} (${rule}) cannot be a case: ${why}.`);
  const campaign = campaigns.find(({ hook }) => hook.id === finding.hook);
  if (!campaign) throw refuse(`it is about ${finding.file}`);
  if (!input) throw refuse('it has no input');
  if (!canBeSetUp(input)) throw refuse('it needs a scene that a written test cannot set up');
  if (JSON.stringify(withRepeatsUnfolded(input)).length > LONGEST_CASE)
    throw refuse(`its input is longer than ${LONGEST_CASE} characters`);

  const today = await expectationFor(runner, campaign, input);
  if (!today.run.fired) throw refuse('the wiring keeps this input from the script, so the mend belongs in the wiring');
  const want = SHOULD_PASS.includes(rule) ? 'pass' : refused && wantOf(await campaign.try(refused));
  if (!want) throw refuse('it does not say what the answer should be');
  return { ...today, want, holds: want === today.want };
}
