import { expect, test } from 'vitest';
import { rulesIgnoredFor } from '../../src/store/ignore-comments.ts';
import { find, folderOf, wiring } from '../discover/support.ts';

const SAY = 'hook-selftests: ignore guard/bypass';
const silenced = (files) => find(folderOf(files)).hooks.map((hook) => rulesIgnoredFor(hook).includes('guard/bypass'));

test.each([
  ['shell', `# ${SAY}`, true],
  ['shell', `\uFEFF#!/bin/sh\r\nif true; then\r\n  echo "it's" # ${SAY}\r\nfi\r\n`, true],
  ['shell', `x="$(\n  # ${SAY}\n  cat\n)"`, true],
  ['shell', `list=(\n  a # ${SAY}\n)`, true],
  ['shell', `case $x in\n  # ${SAY}\n  a) ;;\nesac`, true],
  ['shell', `HELP="Add: # ${SAY}"`, false],
  ['shell', `echo 'Add:\n# ${SAY}\n'`, false],
  ['shell', `cat <<END\n# ${SAY}\nEND\n`, false],
  ['shell', `cat <<'END' | sort\n# ${SAY}\nEND\necho\n`, false],
  ['shell', `echo a#${SAY}`, false],
  ['shell', `echo // ${SAY}`, false],
  ['shell', `echo \${x:- # ${SAY}}`, false],
  ['python', `x = "it's"  # ${SAY}\r\n`, true],
  ['python', `"""\n# ${SAY}\n"""`, false],
  ['python', `print(f"{x} # ${SAY}")`, false],
  ['typescript', `const x: string = '//'; // ${SAY}`, true],
  ['javascript', `#!/usr/bin/env node\nif (x) return;\n/* ${SAY} */`, true],
  ['javascript', `const help = \`\n// ${SAY}\n\`;`, false],
  ['other', `  # ${SAY}`, true],
  ['other', `puts "# ${SAY}"`, false],
])('in %s, %j counts: %s', (language, source, counts) => {
  expect(rulesIgnoredFor({ id: 'hook', script: { language, source } }).includes('guard/bypass')).toBe(counts);
});

test('a comment in a command is about that handler alone', () => {
  const settings = wiring([`true # ${SAY}`, `echo "# ${SAY}"`, 'false']);
  expect(silenced({ '.claude/settings.json': settings })).toEqual([true, false, false]);
});

const SKILL = `---
name: a
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: one
        - type: command
          command: two
  Stop:
    - hooks:
        - type: command
          command: three
---
Text
`;

test.each([
  ['name: a\n', `# ${SAY}\nname: a\n`, [true, true, true]],
  ['name: a\n', `name: "# ${SAY}"\n`, [false, false, false]],
  ['command: two', `command: two # ${SAY}`, [false, true, false]],
  ['        - type', `        # ${SAY}\n        - type`, [true, false, false]],
  ['command: one\n', `command: one\n          # ${SAY}\n`, [true, false, false]],
  ['command: one\n', `command: one\n        # ${SAY}\n`, [false, true, false]],
  ['matcher: Bash', `matcher: Bash # ${SAY}`, [true, true, false]],
  ['  Stop:', `  # ${SAY}\n  Stop:`, [false, false, true]],
  ['command: three\n', `command: three\n          # ${SAY}\n`, [false, false, true]],
  ['Text', `# ${SAY}`, [false, false, false]],
])('in a skill, %j as %j silences %j', (old, written, expected) => {
  expect(silenced({ '.claude/skills/a/SKILL.md': SKILL.replace(old, written) })).toEqual(expected);
});
