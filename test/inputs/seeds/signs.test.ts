import { expect, test } from 'vitest';
import { mayRefuse } from '../../../src/inputs/seeds/signs.ts';

test.each([
  'echo No >&2; exit 2',
  'sys.exit(2)',
  'raise SystemExit(2)',
  'process.exitCode = 2;',
  'process.exit(bad ? 2 : 0)',
  'os.Exit(2)',
  'EXIT_BLOCK = 2',
  '{"permissionDecision": "deny"}',
  'echo "{\\"decision\\": \\"block\\"}"',
  "const permissionDecision = strict ? 'deny' : 'ask';",
])('%s is a way to refuse', (code) => {
  expect(mayRefuse(code)).toBe(true);
});

test.each([
  'exit 0',
  'cat log 2>/dev/null || exit 2>&1',
  'return 2 * width;',
  'return JSON.stringify(data, null, 2)',
  '{"permissionDecision": "allow"}',
  'print("a block of text")',
])('%s is none', (code) => {
  expect(mayRefuse(code)).toBe(false);
});
