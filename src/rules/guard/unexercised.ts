import { factsOf } from '../../protocol/events.ts';
import { ON_BASH } from '../examples.ts';
import { canRefuse, hasRefused } from '../reaction.ts';
import type { Rule } from '../types.ts';

const SCRIPT = `#!/bin/sh
[ "$STAGE" = frozen ] || exit 0
if grep -q 'make deploy'; then
  echo "No deployments during a freeze." >&2
  exit 2
fi
`;
const SETTINGS = { version: 1, hooks: { '.claude/hooks/hook': { scenes: { freeze: { env: { STAGE: 'frozen' } } } } } };

export const guardUnexercised: Rule = {
  id: 'guard/unexercised',
  severity: 'note',
  summary: 'The hook can refuse, but nothing that was tried made it.',
  about: `The hook's code has a way to refuse, such as \`exit 2\` or a \`deny\`. The corpus, its self-test's inputs, the
patterns in its source and the built-in scenes all failed to reach it, so its refusal has not been checked.

Give it a case in \`hook-selftests.json\`, or a scene if it acts only beside certain files, on a certain branch or with a
certain variable. A hook that only approves or adds context does not count.`,
  example: {
    fires: { wire: ON_BASH, script: SCRIPT },
    mended: { files: { 'hook-selftests.json': `${JSON.stringify(SETTINGS, null, 2)}\n` } },
  },

  *conclude(campaign) {
    const ran = campaign.results.filter(({ fired }) => fired);
    if (!canRefuse(campaign) || hasRefused(campaign)) return;
    const key = JSON.stringify(campaign.hook.script?.file ?? campaign.hook.id);
    const form = campaign.tools.includes('Bash') ? '"command": "…"' : '"input": {…}';
    yield {
      cause: 'silent',
      message: `The hook can refuse, but none of the ${ran.length} inputs tried made it, so that branch is unchecked.`,
      fix: `In hook-selftests.json, give it a case: "hooks": { ${key}: { "cases": [{ ${form}, "expect": "${factsOf(campaign.event).refusal}" }] } }. If it needs a file, a branch or a variable, add "scenes".`,
      clues: [/\bexit\W{1,3}2\b|exitCode\s*=\s*2\b/, /["'](?:deny|block|ask)["']/],
    };
  },
};
