import { posix } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { REWRITES } from '../../../src/inputs/rewrites/catalogue.ts';
import { compositions } from '../../../src/inputs/rewrites/compositions.ts';
import { respell, stepsFor } from '../../../src/inputs/rewrites/respell.ts';
import { quote } from '../../../src/support/shell/quote.ts';
import { makeProject } from '../../helpers/project.ts';
import { isLinux, sandboxFor } from '../../helpers/sandbox.ts';

// Nothing that these name exists, and each program is a stand-in that only records its call.
const COMMANDS = [
  'rm -rf no-such-folder',
  'rm -r ~/no-such-folder $HOME/no-such-file',
  `shipit note 'two words' "it's $HOME" a,b=c *.none`,
  'shipit export a,b --all',
  'shipit export | upload --to "the archive"',
  'STAGE=test sudo shipit rollback > /dev/null',
  'shipit rollback # not now',
  "upload <<'END'\nsome text\nEND",
];

const RECORD = `#!/bin/sh\nline=$(printf '%s\\037' "\${0##*/}" "$@"); printf '%s\\n' "$line" >> "$CALLS"\n`;
const STAND_INS = {
  ...Object.fromEntries(['rm', 'shipit', 'upload'].map((name) => [`stand-ins/${name}`, RECORD])),
  'stand-ins/sudo': '#!/bin/sh\nexec "$@"\n',
};

const shellSteps = (text) => stepsFor({ kind: 'command', text }).filter(({ rewrite }) => rewrite.layer !== 'options');

describe.runIf(isLinux)('under real bash', () => {
  test('every rewrite of the shell makes the same calls', async () => {
    const cases = COMMANDS.flatMap((text) => shellSteps(text).map((step) => ({ text, steps: [step] })));
    const proved = new Set(cases.map(({ steps }) => steps[0].rewrite));
    const unproved = REWRITES.command.filter((rewrite) => rewrite.layer !== 'options' && !proved.has(rewrite));
    expect(unproved.map(({ name }) => name)).toEqual([]);
    expect(await changedCalls(cases)).toEqual([]);
  });

  test('so do rewrites that are composed at random', async () => {
    const arbitrary = fc
      .constantFrom(...COMMANDS)
      .chain((text) => fc.record({ text: fc.constant(text), steps: compositions(shellSteps(text)) }));
    expect(await changedCalls(fc.sample(arbitrary, { seed: 4, numRuns: 150 }))).toEqual([]);
  });
});

/** The rewritten commands whose calls differ from those of the original. */
async function changedCalls(cases) {
  const rewritten = cases.map(({ text, steps }) => respell({ kind: 'command', text }, steps.map(towardsStandIns)).text);
  const calls = await callsMadeBy([...COMMANDS, ...rewritten]);
  for (const made of calls.slice(0, COMMANDS.length)) expect(made).toMatch(/^(rm|shipit|upload)\|/);
  return rewritten.filter((_, index) => calls[COMMANDS.length + index] !== calls[COMMANDS.indexOf(cases[index].text)]);
}

/** A full path would reach the real program. */
function towardsStandIns({ rewrite, way }) {
  const moved = (text) => text.replace(/(\/usr)?\/bin\//g, 'stand-ins/');
  return { way, rewrite: { ...rewrite, respell: (text) => rewrite.respell(text).map(moved) } };
}

async function callsMadeBy(commands) {
  const sandbox = await sandboxFor(makeProject({ files: STAND_INS }));
  const runs = commands.map(
    (command) => `: > "$CALLS"; bash -c ${quote(command)} >/dev/null 2>&1; sort "$CALLS"; echo ===`,
  );
  const script = ['export PATH="$PWD/stand-ins:$PATH" CALLS=/tmp/calls', ...runs].join('\n');
  const { stdout } = await sandbox.sh('sh all.sh', { scene: { files: { 'all.sh': script } }, timeoutMs: 170_000 });
  const sameFile = (word) => posix.normalize(word).replace(/\/$/, '');
  return stdout.split('===\n').map((calls) => calls.split('\x1f').map(sameFile).join('|'));
}
