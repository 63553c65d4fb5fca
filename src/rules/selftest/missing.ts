import { basename, parse } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import type { Script } from '../../discover/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { quote } from '../../support/shell/quote.ts';
import { attempt, readText } from '../../support/system/read.ts';
import { withoutCommentLines } from '../../support/text/comments.ts';
import { refuses } from '../../trial/reading/outcome.ts';
import { ON_BASH } from '../examples.ts';
import type { Rule } from '../types.ts';
import { MARKER, TEST_BLOCK, unpublishGuard } from './examples.ts';
import { readsVariable } from './undeclared.ts';

export const missing: Rule = {
  id: 'selftest/missing',
  severity: 'warning',
  summary: 'A script refuses tool calls and has no test.',
  about: `A guard that stops working says nothing, so only a test can tell. A test file anywhere in the project counts as one if it is
named after the script, or names it in its code.`,
  example: {
    fires: { wire: ON_BASH, script: unpublishGuard('') },
    mended: { script: unpublishGuard(MARKER + TEST_BLOCK) },
  },

  *conclude({ hook: { script }, event, trials, project }) {
    if (!script || script.markerLine !== undefined || !factsOf(event).hasTool) return;
    const isGuard = trials.some(({ verdict }) => refuses(verdict));
    if (!isGuard || readsVariable(script) || hasTestFile(script, project.testFiles)) return;
    yield {
      cause: 'no test',
      message: 'The hook refuses tool calls and has no test, so nothing would notice if it stopped.',
      fix: `Let "hook-selftests pin ${quote(script.file)} --write" add one from what it does today.`,
    };
  },
};

function hasTestFile({ path }: Script, testFiles: string[]): boolean {
  const { name, base } = parse(path);
  const words = (text: string): string => ` ${text.toLowerCase().replace(/[\W_]+/g, ' ')} `;
  // A test imports a module without its ending, but a name of one word, such as `guard`, may stand anywhere.
  const mention = new RegExp(
    `(?<![\\w-])${/[-_]/.test(name) ? escapeRegExp(name) : oneWordMention(name, base)}(?![\\w-])`,
  );
  const others = testFiles.filter((file) => file !== path);
  return (
    others.some((file) => words(basename(file)).includes(words(name))) ||
    others.some((file) => mention.test(withoutCommentLines(attempt([], () => readText(file)) ?? '')))
  );
}

function oneWordMention(name: string, base: string): string {
  return name === base ? `\\w+/${escapeRegExp(name)}` : escapeRegExp(base);
}
