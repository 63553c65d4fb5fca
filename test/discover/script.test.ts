import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readScript } from '../../src/discover/scripts/script.ts';
import { relatedFiles } from '../../src/discover/uses/related.ts';
import { find, folderOf, idsOf, SCRIPT } from './support.ts';

const HASH = '# CLAUDE_HOOK_SELFTEST';
const SLASHES = '// CLAUDE_HOOK_SELFTEST';

function scriptOf(name, source) {
  const root = folderOf({ [name]: source });
  return readScript(join(root, name), root);
}

test.each([
  ['a', `#!/bin/sh\necho "it's"\n${HASH}: set this to run the tests\n`, 3],
  ['a.sh', `cat <<E\n${HASH}\nE\n  ${HASH}\n`, 4],
  ['a.sh', `\uFEFF${HASH}\r\nexit 0\r\n`, 1],
  ['a.sh', `cat <<E\r\nx\r\nE\r\n${HASH}\r\n`, 4],
  ['a.py', `"""Docs."""\n${HASH}\n`, 2],
  ['a.py', `# it's """\nquotes = '"""'\nif x:\n    ${HASH}\n`, 4],
  ['a.mjs', `const a = \`b\`;\n${SLASHES}\n`, 2],
  ['a.ts', `const a: string = \`b\` (((;\n${SLASHES}\n`, 2],
  ['a.rb', `puts 1\n${HASH}\n`, 2],
  ['a', '#!/usr/bin/env lua\n-- CLAUDE_HOOK_SELFTEST\n', 2],
])('%s with %j is marked in line %i', (name, source, line) => {
  expect(find(folderOf({ [name]: source })).hooks.map(({ script }) => script.markerLine)).toEqual([line]);
});

test.each([
  ['a.sh', `cat >hook <<'E'\n${HASH}\nE\n`],
  ['a.sh', `echo "\n${HASH}\n"\n`],
  ['a.sh', `echo \${#x} '\n${HASH}\n'\n`],
  ['a.sh', `# Try CLAUDE_HOOK_SELFTEST=1\n${HASH}S_ARE_SLOW\n`],
  ['a.py', `TEMPLATE = f'''\n${HASH}\n'''\n`],
  ['a.ts', `const a: string = \`\n${SLASHES}\n${HASH}\n\`;\n`],
  ['a.rb', `puts <<~TEXT\n  ${HASH}\nTEXT\n`],
  ['a.pl', `1;\n__END__\n${HASH}\n`],
  ['a.md', `#!/bin/sh\n${HASH}\n`],
  ['NOTES', `${HASH}\n`],
  ['node_modules/x/a.sh', `${HASH}\n`],
  ['test/fixtures/a.sh', `${HASH}\n`],
])('%s with %j is not marked', (name, source) => {
  expect(idsOf(find(folderOf({ [name]: source })))).toEqual([]);
});

test('a marker is found at the end of a long script', () => {
  expect(idsOf(find(folderOf({ a: `${SCRIPT}${': padding\n'.repeat(40_000)}${HASH}\n` })))).toEqual(['a']);
});

test.each([
  ['a', '#!/usr/bin/env -S uv run --script\n', 'python', []],
  ['a', '#!/usr/bin/env bash\r\n', 'shell', ['bash']],
  ['a', '#!/usr/bin/env -S npx tsx\n', 'typescript', []],
  ['a.py', '# /// script\n# ///\n', 'python', ['uv', 'run', '--script']],
  ['a.ts', 'export {};\n', 'typescript', ['npx', 'tsx']],
  ['a', 'exit 0\n', 'shell', ['sh']],
  ['a', '\x7fELF\0\0', 'other', []],
])('%s with %j is %s, run by %j', (name, source, language, runner) => {
  expect(scriptOf(name, source)).toMatchObject({ language, runner });
});

test.each([
  ['h/a.sh', '. "$(dirname "$0")/lib/x.sh"', ['h/lib/x.sh', 'h/deny.txt']],
  ['h/a.sh', 'grep -f "$CLAUDE_PROJECT_DIR/h/my rules.txt"', ['h/my rules.txt']],
  ['h/a.py', 'from pkg import y\nopen(HERE / "conf" / "r.yaml")', ['h/conf/r.yaml', 'h/pkg/y.py']],
  ['h/a.ts', "import { z } from '../src/z.js';", ['src/z.ts']],
  ['h/a.js', "for (const f of readdirSync(join(__dirname, 'rules'))) load(f);", ['h/rules/one.json']],
  ['h/a.sh', '# see deny.txt\ncat package.json .env secrets.json', []],
])('%s with %j is related to %j', (name, source, expected) => {
  const others = ['h/deny.txt', 'h/my rules.txt', 'h/conf/r.yaml', 'h/pkg/y.py', 'src/z.ts', 'h/rules/one.json'];
  const files = Object.fromEntries([...others, 'package.json', '.env', 'secrets.json'].map((file) => [file, 'x']));
  const root = folderOf({ ...files, 'h/lib/x.sh': 'grep -f "$DIR/../deny.txt"; . a.sh', [name]: source });
  const related = relatedFiles(readScript(join(root, name), root), find(root));
  expect(related.map(({ path }) => path.slice(root.length + 1))).toEqual(expected);
});
