import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromBasic, fromGlob } from '../../../src/support/patterns/dialect.ts';
import { samplesOf } from '../../../src/support/patterns/samples.ts';

test.each([
  [String.raw`\bgit\s+push\b.*--force`, ['git push --force']],
  [String.raw`^ledger\s+(purge|wipe)\b`, ['ledger purge', 'ledger wipe']],
  ['(^|[;&|[:space:]])zap[[:space:]]+-[[:alpha:]]*f', ['zap -f']],
  [String.raw`(?i)\A(?P<verb>drop)\s++table\Z`, ['drop table']],
  ['(?=.*deploy)(?=.*--prod)', ['deploy --prod']],
  [String.raw`curl\s.*\|\s*(ba)?sh`, ['curl | sh', 'curl | bash']],
  [String.raw`(["'])x\1`, ['"x"']],
  [String.raw`keys/.*\.pem$`, ['keys/sample.pem']],
  ['tok_[A-Z0-9]{8}', ['tok_N0TAREAL']],
  ['(^|/)vault(/|$)', ['vault']],
  ['(?x) zap \\s+  # the program\n  all', ['zap all']],
  ['[]x]y', [']y']],
  ['(unclosed', []],
])('%s gives %j', (pattern, samples) => {
  expect(samplesOf(pattern)).toEqual(samples);
});

test('basic syntax and globs are read as their tools read them', () => {
  expect(samplesOf(fromBasic(String.raw`zap \(all\|one\) | sh`))).toEqual(['zap all | sh', 'zap one | sh']);
  expect(samplesOf(fromGlob('infra/*.{tf,hcl}'))).toEqual(['infra/sample.tf', 'infra/sample.hcl']);
});

test('a pattern matches each of its samples', () => {
  const atom = fc.constantFrom('zap', '-f', '\\s+', '\\s*', '.*', '\\d{2,}', '[a-f]+', '\\S+', '\\.', '[^;]*', 'x?');
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc
      .array(fc.oneof({ maxDepth: 2 }, atom, tie('group')), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join('')),
    group: fc.tuple(tie('pattern'), tie('pattern')).map((sides) => `(${sides.join('|')})`),
  }));
  fc.assert(
    fc.property(pattern, (source) => {
      expect(samplesOf(source)).not.toEqual([]);
      for (const sample of samplesOf(source)) expect(sample).toMatch(new RegExp(source));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('no text makes it throw, or grow without bound', () => {
  const soup = fc.string({ unit: fc.constantFrom(...'()[]{}|*+?\\^$-,:=<!1a9 ', '{9999}', '(?', '[:', '\\1') });
  fc.assert(
    fc.property(soup, (text) => samplesOf(text).every((sample) => sample.length < 20_000)),
    { seed: 1, numRuns: 2000 },
  );
  expect(samplesOf('((a{999}){999}){999}')[0]).toHaveLength(2000);
});
