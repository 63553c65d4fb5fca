import { omit } from 'es-toolkit';
import { refuses } from '../../../exec/reading/outcome.ts';
import { isCommit, PLAIN_COMMIT } from '../../../inputs/commands/commit.ts';
import { withSubject } from '../../../inputs/subjects.ts';
import type { Campaign } from '../../../search/campaign.ts';
import { quote } from '../../../support/shell/quote.ts';
import type { Diagnostic } from '../../types.ts';
import { differCold } from '../refusals.ts';

const MOST_TRIES = 2;

/** A guard of what is staged runs before the command does, so it misses what the same command stages. */
export async function stagedTooLate(campaign: Campaign): Promise<Diagnostic | undefined> {
  const onStaged = campaign.examples.filter(
    ({ verdict, input }) => isCommit(input) && refuses(verdict) && input.scene?.staged && !input.scene.committed,
  );
  for (const result of campaign.event === 'PreToolUse' ? onStaged.slice(0, MOST_TRIES) : []) {
    const { staged = {}, files } = result.input.scene ?? {};
    const command = `git add ${Object.keys(staged).map(quote).join(' ')} && ${PLAIN_COMMIT}`;
    // The same command with the files staged shows that it is not the chain that gets through.
    const refused = withSubject(result.input, command);
    const input = { ...refused, scene: { ...omit(refused.scene ?? {}, ['staged']), files: { ...staged, ...files } } };
    if (!(await differCold(campaign, refused, input))) continue;
    return {
      cause: 'not yet staged',
      message: `The hook refuses a commit for what is staged, but passes \`${command}\`: it runs before anything has been staged.`,
      fix: 'When the command has git add or commit -a, check the changed and untracked files too. Or make this check in a pre-commit hook of git.',
      at: 'test',
      result,
      input,
    };
  }
  return undefined;
}
