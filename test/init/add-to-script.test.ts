import { expect, test } from 'vitest';
import { addToScript } from '../../src/init/add-to-script.ts';

const HUSKY_8 = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\n';

test.each([
  [undefined, '#!/bin/sh\ncheck || exit $?\n'],
  ['#!/bin/bash', '#!/bin/bash\ncheck || exit $?\n'],
  ['npm test\n', 'check || exit $?\nnpm test\n'],
  ['#!/bin/sh\n# Ours.\nexec lint\n', '#!/bin/sh\n# Ours.\ncheck || exit $?\nexec lint\n'],
  ['# Ours.\r\nnpm test\r\n', '# Ours.\r\ncheck || exit $?\r\nnpm test\r\n'],
  [`${HUSKY_8}npm test\n`, `${HUSKY_8}check || exit $?\nnpm test\n`],
])('%j gets the command before its own', (before, after) => {
  expect(addToScript(before, 'check')).toBe(after);
});

test.each(['#!/usr/bin/env python3\n', '#!/usr/bin/fish\n'])('%j is refused', (text) => {
  expect(() => addToScript(text, 'check')).toThrow('It is not a shell script.');
});
