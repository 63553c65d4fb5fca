import { isAnswered, isRefusal } from '../../exec/reading/outcome.ts';
import { distinct } from '../../support/lists.ts';
import type { Rule } from '../types.ts';

const REPEATS = { quick: 3, deep: 12 };

const lottery = (condition: string): string => `#!/bin/sh
${condition} || exit 0
echo 'Ask before you send a prompt.' >&2
exit 2
`;

export const unstable: Rule = {
  id: 'input/unstable',
  severity: 'warning',
  summary: 'The same input in the same scene gets different verdicts.',
  about: `An input that the hook refuses, and one that it passes, are each sent again from the same state. A different verdict means
a race, the clock or chance. A run that was cut by a time limit does not count.`,
  example: {
    fires: {
      wire: { event: 'UserPromptSubmit' },
      script: lottery('test "$(od -An -N1 -tu1 /dev/urandom)" -lt 128'),
      args: ['fuzz', '--runs', '80'],
    },
    mended: { script: lottery('grep -q password') },
  },

  async *experiment(campaign) {
    const answered = campaign.results.filter((result) => isAnswered(result) && !result.lack);
    const refused = answered.find(({ verdict }) => isRefusal(verdict));
    const passed = answered.find(({ verdict }) => !isRefusal(verdict));
    const repeats = REPEATS[campaign.setup.profile.name];
    for (const first of refused && passed ? [refused, passed] : []) {
      const again = await campaign.tryAll(Array(repeats).fill(first.input), { cold: true, again: true });
      if (distinct([first, ...again].filter(isAnswered), ({ verdict }) => verdict.effect).length < 2) continue;
      yield {
        cause: 'verdict',
        message: 'The same input, in the same state, is refused on one run and passes on another.',
        fix: 'Look for a race (a pipe into grep -q under pipefail, a background job), the clock or a random number.',
        input: first.input,
      };
      return;
    }
  },
};
