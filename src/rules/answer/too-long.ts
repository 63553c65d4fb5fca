import { CONTEXT_LIMIT, CONTEXT_PREVIEW } from '../../protocol/answer/wording.ts';
import type { Rule } from '../types.ts';

const lister = (count: number): string => `#!/bin/sh\necho 'Open tickets:'\nseq ${count}\n`;

export const tooLong: Rule = {
  id: 'answer/too-long',
  severity: 'warning',
  summary: 'Context is so long that the model gets only a preview.',
  about: `Past ${CONTEXT_LIMIT} characters the client saves a hook's context to a file, and gives the model the first
${CONTEXT_PREVIEW}. Context that is long only because the input was does not count.`,
  example: {
    fires: { wire: { event: 'SessionStart' }, script: lister(5000) },
    mended: { script: lister(20) },
  },

  check({ verdict: { context = '' }, input }) {
    if (context.length <= CONTEXT_LIMIT || JSON.stringify(input.fields).length > CONTEXT_PREVIEW) return undefined;
    return {
      cause: 'context',
      message: `The context has ${context.length} characters, so the model gets only the first ${CONTEXT_PREVIEW}.`,
      fix: `Keep it to ${CONTEXT_LIMIT} characters, and name a file where the model can read the rest.`,
      names: 'additionalContext',
    };
  },
};
