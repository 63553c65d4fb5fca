import { expect, test } from 'vitest';
import { addToScript } from '../../src/init/add-to-script.ts';

const HUSKY_8 = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n';
const NVM =
  'export NVM_DIR="$HOME/.nvm"\nif [ -s "$NVM_DIR/nvm.sh" ]; then\n  . "$NVM_DIR/nvm.sh"\nfi\nnvm use # ours\n';

test.each([
  ['#!/bin/sh\n', ''],
  ['', 'npm test\n'],
  ['#!/bin/sh\n# Ours.\n', 'exec lint\n'],
  ['\uFEFF#!/bin/sh\n', 'lint\n'],
  [HUSKY_8, '\nnpm test\n'],
  [HUSKY_8, ''],
  [NVM, 'npm test\n'],
  ['echo Checking\nPATH=/opt/bin:$PATH\n', 'exec lint\n'],
  ['eval "$(fnm env)"\n', 'lint\n'],
  ['tools() { export PATH=/opt/bin; }\ntools\n', 'lint\n'],
  ['. "$(cd "$(dirname "$0")" && pwd)/env.sh"\n', 'lint\n'],
  ['', 'lint\n. ./more-checks.sh\n'],
  ['', 'exec lint\nPATH=/opt/bin\n'],
  ['', 'echo "export PATH=/opt/bin"\nlint\n'],
  ['', 'PATH=/opt/bin; lint\nmore\n'],
  ['', '. /dev/stdin <<END\nx=1\nEND\nlint\n'],
])('the command goes between %j and %j', (head, tail) => {
  expect(addToScript(head + tail, ['check'])).toBe(`${head}check || exit $?\n${tail}`);
});

test.each([
  [undefined, '#!/bin/sh\ncheck || exit $?\n'],
  ['#!/bin/bash', '#!/bin/bash\ncheck || exit $?\n'],
  ['# Ours.\r\nPATH=/bin\r\nnpm test\r\n', '# Ours.\r\nPATH=/bin\r\ncheck || exit $?\r\nnpm test\r\n'],
])('%j becomes %j', (before, after) => {
  expect(addToScript(before, ['check'])).toBe(after);
});

test.each(['#!/usr/bin/env python3\n', '#!/usr/bin/fish\n'])('%j is refused', (text) => {
  expect(() => addToScript(text, ['check'])).toThrow('It is not a shell script.');
});
