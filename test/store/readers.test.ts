import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSettings, settingsFor } from '../../src/store/settings.ts';
import { readStored } from '../../src/store/stored-finding.ts';
import { parseDocument } from '../../src/support/json/document.ts';
import { UserError } from '../../src/support/user-error.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';

const SEEDED = { seed: 1, numRuns: 400 };
const hook = { id: 'guard', script: { file: '.claude/hooks/guard.sh' } };

const READERS = {
  'hook-selftests.json': (root) => settingsFor(readSettings(root, ['guard/bypass', 'portable/macos']), hook),
  'hook-selftests.baseline.json': (root, file) => readStored(join(root, file), file),
  'findings.json': (root, file) => readStored(join(root, file), file),
};

/** The text with a stretch replaced by anything, or with one key or value replaced by other JSON. */
function damaged(text) {
  const stretch = fc.tuple(fc.nat(text.length), fc.nat(20), fc.string({ unit: 'binary' }));
  const tokens = [...text.matchAll(/"[^"]*"|\btrue\b|\bnull\b|\b1\b/g)];
  const awkward = fc.stringMatching(/^(__proto__|[[\]\\*?!#~./a\0(-]{0,6})$/).map(JSON.stringify);
  const token = fc.tuple(fc.constantFrom(...tokens), fc.oneof(fc.json(), awkward));
  return fc
    .oneof(
      stretch,
      token.map(([match, json]) => [match.index, match[0].length, json]),
    )
    .map(([start, length, replacement]) => text.slice(0, start) + replacement + text.slice(start + length));
}

test.each(Object.keys(READERS))('any damage to %s is either read or named with its line', (file) => {
  const root = scratchFolder();
  const sound = readFileSync(new URL(`fixtures/version-1/${file}`, import.meta.url), 'utf8');
  const property = fc.property(fc.oneof({ arbitrary: damaged(sound), weight: 9 }, fc.json()), (text) => {
    writeFiles(root, { [file]: text, 'corpus/own.json': '{}' });
    try {
      READERS[file](root, file);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      expect(error.message).toMatch(/^[\w.-]+:\d+:\d+: \S/);
    }
  });
  fc.assert(property, SEEDED);
});

test('any JSON is read as JSON.parse reads it', () => {
  const property = fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
    expect(JSON.stringify(parseDocument(text, 'a.json').value)).toBe(JSON.stringify(JSON.parse(text)));
  });
  fc.assert(property, SEEDED);
});
