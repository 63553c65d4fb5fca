import { factsOf } from '../../protocol/events.ts';
import { lineOf } from '../../source/model.ts';
import { anchorOf, placeOfSpot } from '../../source/spots.ts';
import { withoutEnd } from '../../support/text/shorten.ts';
import { ON_BASH } from '../examples.ts';
import type { Rule } from '../types.ts';
import { siblingsOf } from './siblings.ts';

const SCRIPT = `#!/bin/sh
[ "$(echo "$STAGE" | rev)" = nezorf ] || exit 0
if grep -q 'make deploy'; then
  echo "No deployments during a freeze." >&2
  exit 2
fi
`;
const SETTINGS = { version: 1, hooks: { '.claude/hooks/hook': { scenes: { freeze: { env: { STAGE: 'frozen' } } } } } };

export const guardUnexercised: Rule = {
  id: 'guard/unexercised',
  severity: 'note',
  summary: 'The hook has a refusal that nothing that was tried has reached.',
  about: `The source has a way to refuse, such as \`exit 2\`, a \`deny\` or a row of a table, and the search did not get there. So that
refusal has not been checked. It may also be dead: an earlier rule may catch all that it would.

Give it a case in \`hook-selftests.json\`, with a scene if it needs one.`,
  example: {
    fires: { wire: ON_BASH, script: SCRIPT },
    mended: { files: { 'hook-selftests.json': `${JSON.stringify(SETTINGS, null, 2)}\n` } },
  },

  *experiment(campaign) {
    const { coverage, event, hook, tools } = campaign;
    // The script's other wirings reach other parts of it.
    if (!factsOf(event).refusal || campaign.stopped || siblingsOf(campaign).length > 0) return;
    const key = JSON.stringify(hook.script?.file ?? hook.id);
    const form = tools.includes('Bash') ? '"command": "…"' : '"input": {…}';
    for (const { spot, test } of coverage.unreached()) {
      const inTheWay = test
        ? ` The search did not get past line ${placeOfSpot(test).line}: ${withoutEnd(lineOf(test.in, test.offset), 100)}`
        : '';
      yield {
        cause: 'silent',
        decision: anchorOf(spot),
        message: `No input reached this refusal, so it is unchecked.${inTheWay}`,
        fix: `In hook-selftests.json, give it a case: "hooks": { ${key}: { "cases": [{ ${form}, "expect": "${factsOf(event).refusal}" }] } }. If it needs a file, a branch or a variable, add "scenes".`,
        place: placeOfSpot(spot),
      };
    }
  },
};
