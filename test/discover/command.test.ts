import { expect, test } from 'vitest';
import { find, folderOf, SCRIPT, wiring } from './support.ts';

const FILES = {
  'h/a.sh': '#!/bin/sh\nexec python3 "$@"\n',
  'h/a.py': 'pass\n',
  'h/a.ts': '',
  'h/a.js': '',
  'h/a b': SCRIPT,
  'bin/guard': SCRIPT,
};

function hookOf(handler, files = {}, settings = {}) {
  return find(folderOf({ ...FILES, ...files, '.claude/settings.json': wiring(handler, settings) })).hooks[0];
}

test.each([
  ['"$CLAUDE_PROJECT_DIR"/h/a.sh', 'h/a.sh'],
  ['"${CLAUDE_PROJECT_DIR:-.}/h/a b" --flag', 'h/a b'],
  ['bash -euo pipefail h/a.sh', 'h/a.sh'],
  ['/usr/bin/env FOO=1 python3.12 -u -W ignore h/a.py', 'h/a.py'],
  ['uv run --quiet --with rich h/a.py', 'h/a.py'],
  ['uv --offline run python h/a.py', 'h/a.py'],
  ['uv run --project . --script h/a.py', 'h/a.py'],
  ['poetry run python h/a.py', 'h/a.py'],
  ['.venv/bin/python h/a.py', 'h/a.py'],
  ['npx -y tsx h/a.ts', 'h/a.ts'],
  ['npx tsx@4 h/a.ts', 'h/a.ts'],
  ['pnpm exec tsx h/a.ts || true', 'h/a.ts'],
  ['node_modules/.bin/tsx h/a.ts', 'h/a.ts'],
  ['node --import tsx h/a.ts', 'h/a.ts'],
  ['node h/a', 'h/a.js'],
  ['deno run --allow-read h/a.ts', 'h/a.ts'],
  ['bun h/a.ts', 'h/a.ts'],
  ['cd "$CLAUDE_PROJECT_DIR/h" && timeout -k 1 5 node a.js', 'h/a.js'],
  ['(cd h); h/a.sh', 'h/a.sh'],
  ['D="$(git rev-parse --show-toplevel)/h"; exec "$D/a.sh"', 'h/a.sh'],
  ['bash -lc \'python3 "$CLAUDE_PROJECT_DIR/h/a.py"\'', 'h/a.py'],
  ['. h/a.sh && node h/a.js', 'h/a.js'],
  ['bash h/a.sh h/a.py', 'h/a.py'],
  ['h/a.sh --lint h/a.py', 'h/a.sh'],
  ['python3 -m h.a', 'h/a.py'],
  ['"${HOOKS_DIR:-$CLAUDE_PROJECT_DIR/h}"/a.sh', 'h/a.sh'],
  ['node -e "require(process.argv[1])" ./h/a.js', 'h/a.js'],
  ['S=h/a.sh; [ -f $S ] || S=$(ls elsewhere); sh $S', 'h/a.sh'],
  ['guard now', 'bin/guard'],
  ['"$CLAUDE_PROJECT_DIR"/bin/guard h/a.py', 'bin/guard'],
  [{ command: 'node', args: ['${CLAUDE_PROJECT_DIR}/h/a.js'] }, 'h/a.js'],
  [{ command: '${CLAUDE_PROJECT_DIR}/h/a b', args: [] }, 'h/a b'],
])('%j runs %s', (handler, file) => {
  const { script, wiring } = hookOf(handler);
  expect([script?.file, wiring.missingScript, wiring.outsideScript]).toEqual([file, undefined, undefined]);
});

test.each([
  'echo h/a.sh',
  'python3 -c "print(1)" h/gone.py',
  'python3 -m json.tool',
  'node -e 1',
  'npx prettier --write h/a.ts',
  'npx eslint h/gone.js',
  'npm run lint',
  'bun test h/gone.ts',
  'bun run scripts/check',
  'go vet ./...',
  'uv run ruff check h/a.py',
  'jq -r .x | xargs node',
  '$PYTHON gone.py',
  'cd "$SOMEWHERE" && ./gone.sh',
  'uv run --directory h gone.py',
  '[ -x h/gone.sh ] && h/gone.sh',
  'if [[ -f h/gone.sh ]]; then h/gone.sh; fi',
  'curl -so h/new.sh https://example.invalid && sh h/new.sh',
  '/usr/bin/true',
  'python3 - <<E\npass\nE',
  'python3 - "$CLAUDE_PROJECT_DIR/h/gone" <<E\npass\nE',
  'bash -s gone',
])('%j has no script, and lacks none', (command) => {
  const { script, wiring } = hookOf(command);
  expect([script, wiring.missingScript, wiring.outsideScript]).toEqual([undefined, undefined, undefined]);
});

test('a script is missing only where the project should hold it', () => {
  expect(hookOf('python3 "$CLAUDE_PROJECT_DIR/h/gone.py"').wiring.missingScript).toBe('h/gone.py');
  expect(hookOf('~/.claude/hooks/gone.sh').wiring).toMatchObject({ outsideScript: '~/.claude/hooks/gone.sh' });
  expect(hookOf('"$MY_TOOLS"/a.sh').wiring.outsideScript).toBe('$MY_TOOLS/a.sh');
  expect(hookOf('node /Users/someone/x.js').wiring).toMatchObject({ outsideScript: '/Users/someone/x.js' });
});

test('a fallback for a script that is not there is no fault', () => {
  const { script, wiring } = hookOf('h/local.sh || h/a.sh');
  expect([script.file, wiring.missingScript]).toEqual(['h/a.sh', undefined]);
});

test('variables of the settings are filled in', () => {
  expect(hookOf('$HOOKS/a.sh', {}, { env: { HOOKS: 'h' } }).script.file).toBe('h/a.sh');
});

test.each([
  ['h/a.sh', undefined],
  ['cd h && ./a.sh 2>/dev/null || true', 'cd h && ./a.sh'],
  ['x=$(cat); echo "$x" | h/a.sh | tee log', 'x=$(cat); echo "$x" | h/a.sh'],
  ['if true; then h/a.sh -q; fi; exit 0', 'h/a.sh -q'],
])('the bare call of %j is %j', (command, bare) => {
  expect(hookOf(command).wiring.bareCommand).toBe(bare);
});

test('programs are what must be installed', () => {
  expect(hookOf('cd h && jq . | env X=1 uv run a.py; echo; ./a.sh').wiring.programs).toEqual(['jq', 'env', 'uv']);
});

test('a script that cannot start itself is run as its wiring runs it', () => {
  expect(hookOf('timeout 5 uv run h/a.py').script.runner).toEqual(['uv', 'run']);
});
