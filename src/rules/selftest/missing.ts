import { refuses } from '../../exec/reading/outcome.ts';
import { factsOf } from '../../protocol/events.ts';
import { pathArgument } from '../../support/shell/quote.ts';
import { ON_BASH } from '../examples.ts';
import type { Rule } from '../types.ts';
import { MARKER, TEST_BLOCK, unpublishGuard } from './examples.ts';
import { hasTestFile } from './test-files.ts';
import { readsVariable } from './undeclared.ts';

export const missing: Rule = {
  id: 'selftest/missing',
  severity: 'note',
  summary: 'A script refuses tool calls and has no test.',
  about: `A guard that stops working says nothing, so only a test can tell. A test file anywhere in the project counts as one if it is
named after the script, or names it in its code. The same goes for a module that only this hook uses.`,
  example: {
    fires: { wire: ON_BASH, script: unpublishGuard('') },
    mended: { script: unpublishGuard(MARKER + TEST_BLOCK) },
  },

  *experiment({ hook: { script }, event, results, project }) {
    if (!script || script.markerLine !== undefined || !factsOf(event).hasTool) return;
    const isGuard = results.some(({ verdict }) => refuses(verdict));
    if (!isGuard || readsVariable(script) || hasTestFile(script, project)) return;
    yield {
      cause: 'no test',
      message: 'The hook refuses tool calls and has no test, so nothing would notice if it stopped.',
      fix: `Let "hook-selftests pin ${pathArgument(script.file)} --write" add one from what it does today.`,
    };
  },
};
