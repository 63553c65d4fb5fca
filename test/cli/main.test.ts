import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { COMMANDS } from '../../src/cli/help.ts';
import { packageFile } from '../../src/package-files.ts';
import { makeProofFolder, prove } from '../../src/sandbox/backends/proof.ts';
import { makePlan } from '../../src/sandbox/plan/plan.ts';
import { Worker } from '../../src/sandbox/worker.ts';
import { onWord } from '../helpers/findings.ts';
import { BIN, cli, jsonReport, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { isLinux, processesWith } from '../helpers/sandbox.ts';

const START = { event: 'SessionStart' };
const QUIET = { wire: START, script: '#!/bin/sh\necho Hello.\n' };
const BROKEN = { wire: { event: 'UserPromptSubmit' }, script: onWord("echo 'Blocked.' >&2; exit 1") };
const selftest = (body) => `#!/bin/sh\n# CLAUDE_HOOK_SELFTEST\nif [ -n "$CLAUDE_HOOK_SELFTEST" ]; then ${body}; fi\n`;

test('the example project is clean, in a few lines, and is left as it was', async () => {
  const root = join(scratchFolder(), 'examples');
  cpSync(packageFile('examples'), root, { recursive: true });
  const before = readdirSync(root, { recursive: true });
  const { stdout, stderr, exitCode } = await cli(root);
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  expect(stdout).toMatch(
    /^(.*\n){0,2}No findings\. 3 of 3 self-tests passed, 4 of 4 hooks ran on \d+ inputs, (\d+) of \2 decisions reached, [\d.]+ s\.$/,
  );
  expect(readdirSync(root, { recursive: true })).toEqual(before);
});

test('a finding gives its place, effect, input, mend and a command that shows it again', async () => {
  const root = makeProject(BROKEN);
  const { stdout, exitCode } = await cli(root);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /^\.claude\/hooks\/hook:4:\d+: error answer\/does-not-block \[\w+\]\n +4 \| echo .*\n.*the prompt goes to the model\.\n {2}input /m,
  );
  const again = stdout.match(/^ {2}again +(.*)$/m)[1].replace('hook-selftests ', `node '${BIN}' `);
  const fired = await execa('sh', ['-c', `${again} --format json`], { cwd: root, env: { HOME: scratchFolder() } });
  expect(JSON.parse(fired.stdout)).toMatchObject({ effect: 'proceed', handlers: [{ fired: true }] });
});

test("a finding's id survives a moved line, and --fail-on and --output are obeyed", async () => {
  const root = makeProject(BROKEN);
  const { findings } = await jsonReport(root);
  writeFiles(root, { '.claude/hooks/hook': BROKEN.script.replace('\n', '\n\n\n') });
  expect(await cli(root, ['--fail-on', 'never', '--format', 'json', '--output', 'r.json'])).toMatchObject({
    exitCode: 0,
    stdout: '',
  });
  const moved = JSON.parse(readFileSync(join(root, 'r.json'), 'utf8')).findings;
  expect(moved.map(({ id, line }) => [id, line - 2])).toEqual(findings.map(({ id, line }) => [id, line]));
});

test.each([
  [['--formt', 'json'], 'Unknown option --formt. Did you mean "--format"?'],
  [['--format', 'xml'], '--format must be one of'],
  [['--jobs'], '--jobs needs a value'],
  [['--shard', '3/2'], '--shard must be a share such as 2/4'],
  [['--event', 'PreTooluse'], 'Did you mean "PreToolUse"?'],
  [['fuz'], 'Did you mean "fuzz"?'],
  [['missing.sh'], 'missing.sh'],
  [[], 'No hooks'],
])('%j gets one clear line and exit 2', async (args, words) => {
  const { stdout, stderr, exitCode } = await cli(makeProject({}), args);
  expect({ stdout, exitCode, lines: stderr.split('\n').length }).toEqual({ stdout: '', exitCode: 2, lines: 1 });
  expect(stderr).toContain(words);
});

test.each(Object.keys(COMMANDS))('%s --help has an example', async (name) => {
  expect((await cli(scratchFolder(), [name, '--help'])).stdout).toMatch(
    /^Usage: hook-selftests [\s\S]*Example:\n {2}.*hook-selftests/,
  );
});

test('claude-hook-selftests runs the self-tests alone, and fails where there is none', async () => {
  const run = (cwd) =>
    execa('node', [join(dirname(BIN), 'claude-hook-selftests.js')], {
      cwd,
      reject: false,
      env: { HOME: scratchFolder() },
    });
  const root = makeProject({ ...BROKEN, files: { 'bin/a': selftest('echo ok') } });
  expect(await run(root)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('1 of 1 self-test passed') });
  expect(await run(makeProject(QUIET))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('No self-tests'),
  });
});

test("a hook's escape sequences and the user's variables do not reach a report", async () => {
  const root = makeProject({
    files: { hook: selftest("printf '\\033[2J\\033]0;title\\007\\r\\302\\233'; env; exit 1") },
  });
  const env = {
    PYENV_VERSION: 'my-private-env',
    API_TOKEN: 'not-a-real-token',
    PATH: `${process.env.PATH}:/opt/my-private-tools`,
  };
  for (const format of ['text', 'json']) {
    const { stdout } = await cli(root, ['selftest', '--format', format], { env });
    expect(stdout).toContain('title');
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}|my-private|not-a-real/u);
    expect(stdout).not.toContain(root);
  }
});

test('colour is used only when wanted', async () => {
  const root = makeProject({ files: { hook: selftest('echo ok') } });
  expect((await cli(root, ['selftest'], { env: { FORCE_COLOR: '1' } })).stdout).toContain('\u001b[32m');
  expect((await cli(root, ['selftest'], { env: { FORCE_COLOR: '1', NO_COLOR: '1' } })).stdout).not.toContain('\u001b');
});

describe.runIf(isLinux)('on Linux', () => {
  test.each([
    ['SIGINT', { exitCode: 130, stdout: expect.stringContaining('interrupted') }],
    ['SIGKILL', { signal: 'SIGKILL' }],
  ])('%s leaves no process, and no folder past the next run', async (signal, expected) => {
    const [word, TMPDIR] = [`${1000 + Math.random()}`, scratchFolder()];
    const running = cli(makeProject({ files: { hook: selftest(`sleep ${word}`) } }), [], { env: { TMPDIR } });
    await vi.waitFor(() => expect(processesWith(word)).not.toEqual([]), { timeout: 60_000 });
    running.kill(signal);
    expect(await running).toMatchObject(expected);
    await vi.waitFor(() => expect(processesWith(word)).toEqual([]), { timeout: 20_000 });
    if (signal === 'SIGKILL') await cli(makeProject(QUIET), [], { env: { TMPDIR } });
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test('with no sandbox it prints the static findings, the cause and the cure, and exits 2', async () => {
    const refusing = scratchFolder();
    const refusal = "#!/bin/sh\necho 'Operation not permitted' >&2; exit 1\n";
    writeFiles(refusing, { perl: refusal, unshare: refusal });
    const root = makeProject({ ...QUIET, wire: { ...START, handler: { timout: 1 } } });
    const env = { PATH: `${refusing}:${process.env.PATH}` };
    const { stdout, stderr, exitCode } = await cli(root, [], { env });
    expect(exitCode).toBe(2);
    expect(stdout).toContain('wiring/unknown-key');
    expect(stderr).toMatch(
      /unshare: Operation not permitted\n +landlock: Operation not permitted\n.*namespaces.*\n.*--no-sandbox/,
    );
    expect(await jsonReport(root, ['--no-sandbox'], { env })).toMatchObject({
      sandbox: 'none',
      hooks: [{ status: 'checked' }],
    });
  });

  test('a back end that confines nothing fails its proof', async () => {
    const [root, scratch] = [makeProject({}), scratchFolder()];
    const { plan } = await makePlan({ root, tree: root, scratch, home: scratchFolder() }, 'none');
    const worker = new Worker(plan, scratch);
    await expect(prove(worker, makeProofFolder(scratch))).rejects.toThrow('a write outside it went through');
    await worker.close();
  });

  test('started by a hook inside the sandbox, it says so and exits 0', async () => {
    const root = makeProject({ files: { hook: selftest('node tool/bin/hook-selftests.js; echo "exit $?"; exit 1') } });
    for (const name of ['bin', 'dist', 'package.json'])
      cpSync(packageFile(name), join(root, 'tool', name), { recursive: true });
    expect((await jsonReport(root, ['selftest', 'hook'])).findings[0].output).toMatch(
      /inside its own sandbox.*\nexit 0$/,
    );
  });

  test.runIf(process.getuid() === 0).each(['its own', "another user's"])(
    'an ordinary user can check %s project',
    async (whose) => {
      const NOBODY = 65534;
      const script = '#!/bin/sh\ncd "$CLAUDE_PROJECT_DIR" && echo "$(id -u)" >>log && git status -s\n';
      const root = makeProject({ wire: START, script });
      const tool = join(dirname(root), 'tool');
      for (const name of ['bin', 'dist', 'corpus', 'package.json'])
        cpSync(packageFile(name), join(tool, name), { recursive: true });
      cpSync(process.execPath, join(tool, 'bin/node'));
      chmodSync(dirname(root), 0o755);
      if (whose === 'its own') await execa('chown', ['-R', `${NOBODY}:${NOBODY}`, root]);
      const options = {
        cwd: root,
        uid: NOBODY,
        gid: NOBODY,
        extendEnv: false,
        env: { PATH: '/usr/bin:/bin', HOME: '/nonexistent' },
      };
      const { stdout } = await execa(
        join(tool, 'bin/node'),
        [join(tool, 'bin/hook-selftests.js'), '--format', 'json'],
        options,
      );
      expect(JSON.parse(stdout)).toMatchObject({
        findings: [],
        hooks: [{ status: 'checked', effects: { wrote: expect.arrayContaining(['log']) } }],
      });
      expect(readdirSync(root)).not.toContain('log');
    },
  );
});
