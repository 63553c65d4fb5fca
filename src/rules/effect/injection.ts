import { CANARY, ranCanary } from '../../inputs/probes/canary.ts';
import { placeOfSpot, spotAt } from '../../source/spots.ts';
import type { Rule } from '../types.ts';
import { pastedIntoSource } from './pasted.ts';

const counter = (call: string): string => `#!/bin/sh
file=$(jq -r .tool_input.file_path)
${call} >/dev/null
`;

export const injection: Rule = {
  id: 'effect/injection',
  severity: 'error',
  summary: 'Text from the payload was executed, or pasted into source.',
  about: `A hook runs with the user's rights and no permission prompt. If it pastes a file name, command or prompt into a shell
command, then whoever can name a file can run code.

Each hook gets harmless canaries before anything else, and again on each branch that it has shown. One that runs a canary
gets nothing destructive afterwards.

Text that is pasted into a string of AppleScript, SQL, JSON or \`python -c\`, where an ordinary quote ends that string, is a warning.`,
  example: {
    fires: { wire: { event: 'PostToolUse', matcher: 'Write' }, script: counter('sh -c "wc -c \\"$file\\""') },
    mended: { script: counter('wc -c -- "$file"') },
  },

  experiment: pastedIntoSource,

  check({ execution, trace }, { model }) {
    if (!ranCanary(execution)) return undefined;
    const site = trace?.programs.findLast(({ argv }) => argv.join(' ').includes(CANARY));
    const spot = site && spotAt(model, site);
    return {
      cause: 'executed',
      message: `The hook runs text from the payload: it executed "${CANARY}" out of this input, with no permission prompt.`,
      fix: 'Pass the text as an argument or on stdin. Never paste it into eval, sh -c, exec or shell=True.',
      ...(spot ? { place: placeOfSpot(spot) } : { names: /^(eval|exec(Sync)?|system|popen)$/ }),
    };
  },
};
