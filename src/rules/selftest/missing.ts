import { readdirSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import type { Script } from '../../discover/types.ts';
import { isWithin } from '../../paths.ts';
import { factsOf } from '../../protocol/events.ts';
import { quote } from '../../shell/quote.ts';
import { ON_BASH } from '../examples.ts';
import type { Rule } from '../types.ts';
import { MARKER, TEST_BLOCK, unpublishGuard } from './examples.ts';
import { readsVariable } from './undeclared.ts';

const TEST_FOLDER = /^(tests?|__tests__|specs?)$/;

export const missing: Rule = {
  id: 'selftest/missing',
  severity: 'warning',
  summary: 'A script refuses tool calls and has no test.',
  about: `A guard that stops working says nothing, so only a test can tell. A test file that is named after the script, beside it or
in a \`test\` folder above it, counts as one.`,
  example: {
    fires: { wire: ON_BASH, script: unpublishGuard('') },
    mended: { script: unpublishGuard(MARKER + TEST_BLOCK) },
  },

  *conclude({ hook: { script }, event, trials, project }) {
    if (!script || script.markerLine !== undefined || !factsOf(event).hasTool) return;
    const refuses = trials.some(({ verdict }) => verdict.prevents || verdict.effect === 'ask');
    if (!refuses || readsVariable(script) || hasTestFile(script, project.root)) return;
    yield {
      cause: 'no test',
      message: 'The hook refuses tool calls and has no test, so nothing would notice if it stopped.',
      fix: `Let "hook-selftests pin ${quote(script.file)} --write" add one from what it does today.`,
    };
  },
};

function hasTestFile({ path }: Script, root: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
  const stem = plain(parse(path).name);
  const isItsTest = (name: string): boolean => /test|spec|\.bats$/.test(name) && plain(parse(name).base).includes(stem);
  for (let folder = dirname(path); isWithin(folder, root); folder = dirname(folder)) {
    const names = namesIn(folder, false);
    const inTestFolders = names
      .filter((name) => TEST_FOLDER.test(name))
      .flatMap((name) => namesIn(join(folder, name), true).map((file) => join(name, file)));
    if ([...names.filter((name) => join(folder, name) !== path), ...inTestFolders].some(isItsTest)) return true;
  }
  return false;
}

function namesIn(folder: string, recursive: boolean): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' });
  } catch {
    return [];
  }
}
