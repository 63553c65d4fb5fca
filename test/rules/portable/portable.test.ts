import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { macos } from '../../../src/rules/portable/macos.ts';
import { shell } from '../../../src/rules/portable/shell.ts';
import { inspect, wiring } from '../../discover/support.ts';

const wired = (handler, script) => ({ '.claude/settings.json': wiring(handler), ...(script && { 'a.sh': script }) });

const NEEDS_BASH = [
  '[[ a == a ]] && echo yes',
  'cat <<<yes',
  'cat <(echo yes)',
  'x=YES; echo "${x,,}"',
  'x=yess; echo ${x:0:3}',
  'x=(yes); echo $x',
  '[ a == a ] && echo yes',
  'source /dev/null && echo yes',
  'function f { echo yes; }; f',
  'false &>/dev/null || echo yes',
  'echo yes |& cat',
];

describe('portable/shell', () => {
  test.each(NEEDS_BASH)('%s is found', (command) => {
    expect(inspect(shell, wired(command))).toMatchObject([{ place: { line: 8, column: 24 } }]);
  });

  test('in a hook for macOS it is a warning', () => {
    expect(inspect(shell, wired('x=(a.wav); afplay $x'))).toMatchObject([{ severity: 'warning' }]);
  });

  test.runIf(existsSync('/bin/dash'))('each of those works in bash and not in dash', () => {
    const works = (program) =>
      NEEDS_BASH.filter((command) => spawnSync(program, ['-c', command]).stdout.toString() === 'yes\n');
    expect([works('bash'), works('/bin/dash')]).toEqual([NEEDS_BASH, []]);
  });

  test.each([
    ['sh a.sh', '#!/bin/bash\n[[ -n $1 ]]\n'],
    ['./a.sh', '#!/bin/sh\n[[ -n $1 ]]\n'],
    ['. ./a.sh', '#!/bin/bash\n[[ -n $1 ]]\n'],
  ])('%s has sh read %j', (command, script) => {
    expect(inspect(shell, wired(command, script))).toMatchObject([{ place: { file: 'a.sh', line: 2, column: 1 } }]);
  });

  test('the exec form counts if it starts sh', () => {
    expect(inspect(shell, wired({ command: 'sh', args: ['-c', 'cat <<<x'] }))).toHaveLength(1);
  });

  test.each([
    ["bash -c '[[ -n $1 ]]'"],
    ['echo "[[ <<< ]]" | jq \'{a,b}\' >/dev/null 2>&1; echo $((1 + 1)) ${x:-a} ${x%%b} ${#x}'],
    [{ command: 'Get-Date &> x', shell: 'powershell' }],
    ['bash a.sh', '#!/bin/sh\n[[ -n $1 ]]\n'],
    ["bash -c '. ./a.sh'", '[[ -n $1 ]]\n'],
    ['sh a.sh', '[ -n "$BASH_VERSION" ] || exec bash "$0"\n[[ -n $1 ]]\n'],
  ])('%j is sound', (handler, script) => expect(inspect(shell, wired(handler, script))).toEqual([]));
});

describe('portable/macos', () => {
  const notesOn = (line) => inspect(macos, wired(['./a.sh 1', './a.sh 2'], `#!/bin/bash\n${line}\n`));

  test.each([
    'declare -A seen',
    'echo "${1^^}"',
    'x=$(grep -oP a)',
    'sed -i s/a/b/ f',
    'date -d today',
    'stat -c %s f',
    'timeout 5 x',
    'echo ${a[-1]}',
  ])('%s gets one note', (line) =>
    expect(notesOn(line)).toMatchObject([{ severity: 'note', place: { file: 'a.sh', line: 2 } }]),
  );

  test.each([
    '# mapfile',
    'echo "grep -P"',
    'grep -E a',
    "sed -i '' s/a/b/ f; sed -i.bak s/a/b/ f",
    'stat -c %s f 2>/dev/null || stat -f %z f',
    'command -v timeout && timeout 5 x',
    '[ "$(uname)" = Linux ] && date -d today',
  ])('%s is sound', (line) => expect(notesOn(line)).toEqual([]));
});
