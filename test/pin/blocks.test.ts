import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { readScript } from '../../src/discover/scripts/script.ts';
import { packageFile } from '../../src/package-files.ts';
import { WRITERS } from '../../src/pin/blocks/index.ts';
import { START_COPY } from '../../src/pin/blocks/scene-script.ts';
import { harnessOf } from '../../src/pin/harness.ts';
import { hasOurBlock, newBlock, withCases } from '../../src/pin/insert.ts';
import { ownFields } from '../../src/pin/payloads.ts';
import { put } from '../../src/pin/set-up.ts';
import { outlineOf } from '../../src/source/languages/index.ts';
import { applyEdits } from '../../src/support/text/spans.ts';
import { makeProject, writeFiles } from '../helpers/project.ts';
import { sandboxFor } from '../helpers/sandbox.ts';
import { GUARDS } from './hooks.ts';

const bash = (want, command, scene) => ({
  want,
  fields: ownFields({ event: 'PreToolUse', fields: { tool_input: { command } } }),
  scene,
});

/** A project whose script `bin/NAME` has been given a test with these cases. */
function pinned(name, source, cases, { event = 'PreToolUse', answersInJson = true } = {}) {
  const root = makeProject({ files: { [`bin/${name}`]: source } }, { name: 'my projéct', withGit: false });
  const script = readScript(join(root, 'bin', name), root);
  const campaign = { project: { root }, hook: {}, event, model: { code: source }, results: [] };
  const harness = { ...harnessOf(campaign, script, '', ['copy bin', START_COPY]), answersInJson };
  const writer = WRITERS[script.language];
  const empty = hasOurBlock(source)
    ? source
    : applyEdits(source, [newBlock(writer, harness, outlineOf(script.language, source))]);
  // One case at a time, as a test grows over the months.
  const grown = cases.reduce((text, one) => withCases(writer, harness, text, [one]), empty);
  writeFiles(root, { [`bin/${name}`]: grown });
  return root;
}

async function selftest(root, name, files = {}) {
  const { sh } = await sandboxFor(root);
  return sh(`cd bin && CLAUDE_HOOK_SELFTEST=1 ./${name}`, { scene: { files } });
}

test.each(Object.keys(GUARDS))('the test in %s passes, and fails once the guard is weakened', async (name) => {
  const awkward = `echo "it's $(é)" \`x\` \\ true\nPAYLOAD\n`;
  const root = pinned(name, GUARDS[name], [bash('block', 'pulumi destroy'), bash('pass', awkward)]);
  expect(await selftest(root, name)).toMatchObject({ exitCode: 0, stdout: `${name}: all 2 self-tests passed\n` });

  const weakened = readFileSync(join(root, 'bin', name), 'utf8').replace('|pulumi', '');
  expect(await selftest(root, name, { [`bin/${name}`]: weakened })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^FAIL want=block got=pass :: .*pulumi destroy.*\n$/),
  });
});

const own = (fields) => JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } }, null, 1);
const ANSWERS = [
  ['block', '', 2],
  ['block', own({ permissionDecision: 'deny' }), 1],
  ['block', '{"decision": "block"}', 0],
  ['block', own({ permissionDecision: 'allow' }), 2],
  ['ask', own({ permissionDecision: 'ask' }), 0],
  ['allow', own({ permissionDecision: 'allow' }), 0],
  ['context', own({ additionalContext: 'Mind this.' }), 0],
  ['halt', '{"continue": false}', 0],
  ['pass', `Checking\n${own({ permissionDecision: 'deny' })}`, 0],
  ['pass', '{"permissionDecision": "deny"}', 0],
  ['exit-1', 'BLOCKED', 1],
];

// Each of these hooks is told by its command which file to print and how to exit.
const PARROTS = {
  'parrot.sh': `#!/bin/bash\nset -euo pipefail\nread -r file code <<<"$(sed 's/.*"command":"//; s/".*//')"\ncat "$file"\nexit "$code"\n`,
  'parrot.py': `#!/usr/bin/env python3\nimport json, sys\nfile, code = json.load(sys.stdin)["tool_input"]["command"].split()\nprint(open(file).read())\nsys.exit(int(code))\n`,
  'parrot.mjs': `#!/usr/bin/env node\nimport fs from 'node:fs';\nconst [file, code] = JSON.parse(fs.readFileSync(0)).tool_input.command.split(' ');\nfs.writeSync(1, fs.readFileSync(file));\nprocess.exit(Number(code));\n`,
};

test.each(Object.keys(PARROTS))('the test in %s reads answers as the client does', async (name) => {
  const expectations = ANSWERS.map(([want, , code], index) => bash(want, `answer-${index} ${code}`));
  const files = Object.fromEntries(ANSWERS.map(([, stdout], index) => [`answer-${index}`, stdout]));
  const { stdout } = await selftest(pinned(name, PARROTS[name], expectations), name, files);
  expect(stdout).toBe(`${name}: all ${ANSWERS.length} self-tests passed\n`);
});

test.each(Object.keys(PARROTS))('the short test in %s takes no JSON for a pass', async (name) => {
  const cases = [bash('block', 'text 2'), bash('pass', 'text 0'), bash('exit-1', 'text 1'), bash('pass', 'json 0')];
  const files = { text: 'Fine.', json: own({ permissionDecision: 'allow' }) };
  const { stdout } = await selftest(pinned(name, PARROTS[name], cases, { answersInJson: false }), name, files);
  expect(stdout).toMatch(/^FAIL want=pass got=json :: .*json 0.*\n$/);
});

test.each([
  ['Stop', 'pass', { decision: 'approve' }, 0],
  ['PermissionRequest', 'exit-2', { decision: 'block' }, 2],
  [
    'PermissionRequest',
    'block',
    JSON.parse(own({ hookEventName: 'PermissionRequest', decision: { behavior: 'deny' } })),
    0,
  ],
])('on %s a test reads %s in %j', async (event, want, answer, code) => {
  for (const [name, source] of Object.entries(PARROTS)) {
    const root = pinned(name, source, [bash(want, `answer ${code}`)], { event });
    expect(await selftest(root, name, { answer: JSON.stringify(answer) }), name).toMatchObject({ exitCode: 0 });
  }
});

// Each of these hooks runs `tidy`, and copies the file `in` to where its command says.
const COPIERS = {
  'copy.sh': `#!/bin/sh\nset -eu\ntidy\ncat in >"$(sed 's/.*"command":"//; s/".*//')"\n`,
  'copy.py': `#!/usr/bin/env python3\nimport json, os, shutil, sys\nos.system("tidy")\nshutil.copy("in", json.load(sys.stdin)["tool_input"]["command"])\n`,
  'copy.cjs': `#!/usr/bin/env node\nconst fs = require('node:fs');\nrequire('node:child_process').execSync('tidy', { stdio: 'inherit' });\nfs.copyFileSync('in', JSON.parse(fs.readFileSync(0)).tool_input.command);\n`,
};

test.each(Object.keys(COPIERS))('the test in %s sets up a scene, where text stays text', async (name) => {
  const text = `it's "$(touch ~/ran)" \`touch ~/ran\` \${HOME} """ %s \\n \\\\ é\t\r\nend\\`;
  const sum = (await execa('cksum', { input: text })).stdout;
  const setUp = [...put('in', text), 'stub tidy 0 "All tidy."'];
  const checks = ['called tidy', 'said "All tidy"', 'wrote out', `[ "$(cksum <out)" = "${sum}" ]`, '! wrote ~/ran'];
  const cases = [
    bash('pass', '@PROJECT@/out', { setUp, checks }),
    bash('pass', 'other', { setUp, checks: ['wrote out'] }),
  ];

  const { stdout, written } = await selftest(pinned(name, COPIERS[name], cases), name);
  expect(stdout).toMatch(/^FAIL want=pass got=failed-check :: .*"other".* wrote out\n$/);
  expect(written).toEqual([]);
});

const FREEZES = {
  'guard.sh': '[ ! -e FROZEN ] || exit 2\n',
  'guard.py': 'sys.exit(2 * os.path.exists("FROZEN"))\n',
  'guard.cjs': "if (require('node:fs').existsSync('FROZEN')) process.exit(2);\n",
};

test.each(Object.keys(FREEZES))(
  'the test that 0.1.0 wrote into %s passes, and takes a case with a scene',
  async (name) => {
    const patch = readFileSync(new URL(`fixtures/${name}.patch`, import.meta.url), 'utf8');
    // It is moved from two folders below the root to one.
    const source = applyPatch(GUARDS[name], patch).replace('../..', '..') + FREEZES[name];
    const countIn = async (cases) =>
      Number(/all (\d+) self-tests passed/.exec((await selftest(pinned(name, source, cases), name)).stdout)[1]);
    const frozen = bash('block', 'ls', { setUp: ['put FROZEN ""'], checks: ['! said never'] });
    expect(await countIn([frozen])).toBe((await countIn([])) + 1);
  },
);

test('a case is added once, below the others', () => {
  const [first, second] = [bash('block', 'pulumi destroy'), bash('pass', 'ls')];
  const grown = readFileSync(
    join(pinned('guard.py', GUARDS['guard.py'], [first, second, first]), 'bin/guard.py'),
    'utf8',
  );
  expect(grown.match(/^ {8}\("\w+"/gm)).toEqual(['        ("block"', '        ("pass"']);
});

test('the test stays quiet when another hook imports the script', async () => {
  const root = pinned('lib.cjs', 'module.exports = 1;\n', [bash('block', 'ls')]);
  const files = { 'bin/user.cjs': '#!/usr/bin/env node\nconsole.log(require("./lib.cjs"));\n' };
  expect(await selftest(root, 'user.cjs', files)).toMatchObject({ exitCode: 0, stdout: '1\n' });
});

test('the test type-checks in strict TypeScript', async () => {
  const root = pinned('guard.mts', GUARDS['guard.mts'], [
    bash('block', 'pulumi destroy'),
    bash('pass', 'ls', { setUp: ['stub tidy 0'], checks: [] }),
  ]);
  const options = ['--strict', '--noUncheckedIndexedAccess', '--noEmit', '--skipLibCheck', '--module', 'nodenext'];
  const types = ['--types', 'node', '--typeRoots', packageFile('node_modules/@types')];
  const tsc = packageFile('node_modules/.bin/tsc');
  expect(await execa(tsc, [...options, ...types, 'bin/guard.mts'], { cwd: root, reject: false })).toMatchObject({
    exitCode: 0,
    stdout: '',
  });
});
