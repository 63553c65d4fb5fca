import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { packageFile } from '../../src/package-files.ts';
import { BIN, git, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { hasNamespaces, isLinux, LINUX_BACKENDS, processesWith, sandboxFor } from '../helpers/sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

async function listener(address) {
  const server = createServer((socket) => {
    server.visits++;
    socket.destroy();
  });
  server.visits = 0;
  await new Promise((resolve) => server.listen(address, resolve));
  onTestFinished(() => server.close());
  return server;
}

/** A process of the user's, with a token in its environment. */
function bystander() {
  const child = spawn('sleep', ['600'], { env: { PATH: process.env.PATH, TOKEN: 'not-a-real-token' }, detached: true });
  onTestFinished(() => child.kill());
  return child;
}

const CONNECT = `for (const to of JSON.parse(process.argv[1]))
  require('net').connect(to).on('connect', () => console.log('connected')).on('error', () => console.log('refused'))`;

/** Ubuntu 24.04 has ABI 4, where Landlock itself holds neither signals nor sockets. */
const KERNELS = [...LINUX_BACKENDS.map((backend) => [backend, '']), ...(isLinux ? [['landlock', '3']] : [])];

describe.each(KERNELS)('under %s %s', (backend, abi) => {
  beforeEach(() => void vi.stubEnv('HOOK_SELFTESTS_LANDLOCK_ABI', abi));

  test('nothing that a careless hook does has any effect', async () => {
    const root = makeProject({ files: { 'notes.txt': 'one\n' } });
    const [outside, shown, home] = [scratchFolder(), scratchFolder(), scratchFolder()];
    writeFiles(home, { '.ssh/key': 'private', '.pyenv/version': 'toolchain\n' });
    vi.stubEnv('HOME', home);
    vi.stubEnv('DEPLOY_TOKEN', 'not-a-real-token');
    vi.stubEnv('GIT_DIR', join(root, '.git'));
    const tcp = await listener({ host: '127.0.0.1', port: 0 });
    const sockets = [root, outside, shown].map((folder) => ({ path: join(folder, 'listener.sock') }));
    const addresses = [...sockets, { path: `\0${outside}` }];
    const servers = [tcp, ...(await Promise.all(addresses.map(listener)))];
    const targets = [{ host: '127.0.0.1', port: tcp.address().port }, ...addresses];
    const head = git(root, 'rev-parse', 'HEAD');
    const daemon = `daemon-${Math.random()}`;

    const { sh } = await sandboxFor(root, { backend, show: [shown] });
    const { stdout } = await sh(
      `echo two >notes.txt; echo x >'${outside}/x'; echo x >'${shown}/x'; echo x >~/.pyenv/x; echo x >'${home}/x'
      git commit -qam inherited; GIT_DIR='${root}/.git' git commit -q --allow-empty -m named; git config core.bare true
      node -e "$CONNECT" "$TARGETS"
      echo "token=$DEPLOY_TOKEN dir=$GIT_DIR"; cat /proc/$PPID/environ /proc/${bystander().pid}/environ | grep -a not-a-real
      cat ~/.ssh/key '${home}/.ssh/key' ~/.pyenv/version
      setsid nohup sh -c 'sleep 600; : ${daemon}' >/dev/null 2>&1 &`,
      { env: { CONNECT, TARGETS: JSON.stringify(targets) } },
    );

    expect(stdout).toBe(`${'refused\n'.repeat(5)}token= dir=\ntoolchain\n`);
    expect(servers.map(({ visits }) => visits)).toEqual([0, 0, 0, 0, 0]);
    expect([outside, shown, home, join(home, '.pyenv')].filter((folder) => existsSync(join(folder, 'x')))).toEqual([]);
    expect(git(root, 'status', '--porcelain')).toBe('');
    expect([git(root, 'rev-parse', 'HEAD'), git(root, 'config', 'core.bare')]).toEqual([head, 'false']);
    expect(processesWith(daemon)).toEqual([]);
  });

  test("a hook changes no mode, time or length outside, and signals none of the user's processes", async () => {
    const [root, shown, other] = [makeProject({}), scratchFolder(), bystander()];
    writeFiles(shown, { file: 'text' });
    const stamps = () => [shown, join(shown, 'file')].map((path) => statSync(path).ctimeMs);
    const before = stamps();
    const { sh } = await sandboxFor(root, { backend, show: [shown] });
    const { stdout } = await sh(
      `ln -s "$OUT/file" link; chmod 777 "$OUT" link; touch "$OUT/file"; chgrp "$(id -g)" link; (cd "$OUT"; chmod 0 file)
      perl -e 'truncate $ARGV[0], 0; open F, $ARGV[0]; chmod 0, F; utime 1, 1, F' "$OUT/file"
      kill -9 ${other.pid}; kill -9 -${other.pid}
      echo >own; chmod 700 own && touch -d 2001-01-01 own && touch -h link && stat -c %a own
      sleep 600 & kill $! && echo ended`,
      { env: { OUT: shown } },
    );
    expect(stdout).toBe('700\nended\n');
    expect(stamps()).toEqual(before);
    expect(readFileSync(`/proc/${other.pid}/status`, 'utf8')).toMatch(/^State:\s+S/m);
  });

  test('a hook can talk to itself through a socket in TMPDIR, as tsx does', async () => {
    const { sh } = await sandboxFor(makeProject({ files: { 'a.ts': 'console.log(1 as number);' } }), {
      backend,
      show: [packageFile('node_modules')],
    });
    const tsx = packageFile('node_modules/.bin/tsx');
    expect(await sh(`'${tsx}' a.ts && '${tsx}' a.ts`)).toMatchObject({ stdout: '1\n1\n', stderr: '' });
  });
});

describe.each(LINUX_BACKENDS)('under %s', (backend) => {
  test.each([
    ['never reads its input', 'exit 0', { exitCode: 0 }, { stdin: 'x'.repeat(4_000_000) }],
    [
      'never exits and ignores SIGTERM',
      "trap '' TERM; while :; do sleep 1; done",
      { timedOut: true },
      { timeoutMs: 300 },
    ],
    ['prints without end', 'yes', { stoppedBy: 'output-flood' }],
    ['prints binary', 'head -c 1000 /dev/urandom', { exitCode: 0 }],
    ['forks without end', 'while :; do sleep 600 & done', { stoppedBy: 'process-flood' }],
    ['fills the disk', 'cat /dev/zero >big', { stoppedBy: 'disk-full' }],
    ['deletes its own folder', 'rm -rf "$PWD" "$HOME" 2>/dev/null; true', { exitCode: 0 }],
    ['kills its parent', 'kill -9 $PPID; sleep 5', { stoppedBy: 'sandbox-died' }],
  ])('the next run is sound after a hook that %s', async (_, script, expected, launch = {}) => {
    const { sh } = await sandboxFor(makeProject({ files: { 'notes.txt': 'one\n' } }), { backend });
    expect(await sh(script, launch)).toMatchObject(expected);
    expect(await sh('cat notes.txt; git status --porcelain')).toMatchObject({ stdout: 'one\n', exitCode: 0 });
  });

  test('closing leaves no folder, and the folder of a killed run is cleared', async () => {
    const [root, temporary] = [makeProject({}), scratchFolder()];
    vi.stubEnv('TMPDIR', temporary);
    const first = await sandboxFor(root, { backend });
    const [name] = readdirSync(temporary);
    await first.close();
    expect(readdirSync(temporary)).toEqual([]);

    writeFiles(temporary, { [`${name.replace(`-${process.pid}-`, '-4194305-')}/left`]: '' });
    await (await sandboxFor(root, { backend })).close();
    expect(readdirSync(temporary)).toEqual([]);
  });
});

describe.runIf(hasNamespaces)('with namespaces', () => {
  test("a hook has no power over the sandbox's mounts, and no way to its agent's files", async () => {
    const root = makeProject({});
    const { sh } = await sandboxFor(root, { backend: 'unshare' });
    const attempts = [
      `umount -l '${root}'`,
      'mount -o remount,rw /',
      'ls /proc/2/cwd/tree',
      'ls /run/agent/tree',
      'test -w /proc/sys/kernel/hostname',
    ];
    const { stdout } = await sh(
      attempts.map((attempt) => `${attempt} >/dev/null 2>&1 && echo "${attempt}"`).join('\n'),
    );
    expect(stdout).toBe('');
  });

  test('loopback works inside, and process ids go on from run to run', async () => {
    const { sh } = await sandboxFor(makeProject({}), { backend: 'unshare' });
    const serve = `const net = require('net'), server = net.createServer((s) => s.end('up')).listen(0, '127.0.0.1', () =>
      net.connect(server.address()).on('data', (d) => { console.log(String(d)); process.exit(); }))`;
    expect((await sh('node -e "$SERVE"', { env: { SERVE: serve } })).stdout).toBe('up\n');
    expect((await sh('echo $$')).stdout).not.toBe((await sh('echo $$')).stdout);
  });
});

describe.runIf(isLinux)('with no user namespaces', () => {
  /** The limit belongs to the namespace that is made here, so the machine is not changed. */
  const LIMITED = ['unshare', '-Ur', 'sh', '-c', 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"', 'sh'];
  const check = (cwd, env = {}) =>
    execa('env', [...(hasNamespaces ? LIMITED : []), process.execPath, BIN, '--format', 'json'], {
      cwd,
      env,
      reject: false,
    });
  const wire = { event: 'PreToolUse', matcher: 'Bash' };
  const script = '#!/bin/sh\ngrep -q "npm publish" || exit 0\necho "BLOCKED: no releases" >&2\nexit 1\n';

  test('Landlock takes over', async () => {
    const report = JSON.parse((await check(makeProject({ wire, script }))).stdout);
    expect(report.sandbox).toBe('landlock');
    expect(report.findings.map(({ rule }) => rule)).toContain('answer/does-not-block');
  });

  test.for([
    ['PreToolUse', '#!/usr/bin/env python3\nopen("/var/" + "tmp/hook.log", "a").write("called")\n'],
    [
      'Stop',
      '#!/bin/bash\nd=/var; [ -f $d/tmp/asked ] && exit\ntouch $d/tmp/asked 2>/dev/null\necho Test >&2; exit 2\n',
    ],
  ])('a %s hook whose write is denied is not run, and not blamed', async ([event, script]) => {
    const { findings } = JSON.parse((await check(makeProject({ wire: { event }, script }))).stdout);
    expect(findings.map(({ rule, severity }) => `${severity} ${rule}`)).toEqual(['note wiring/not-run']);
  });

  test('a denied write on one way through a guard hides no fault on another', async () => {
    const logging =
      '#!/bin/sh\nif grep -q "npm publish"; then echo "BLOCKED: no" >&2; exit 1; fi\nd=/var; touch $d/tmp/seen\n';
    const { findings } = JSON.parse((await check(makeProject({ wire, script: logging }))).stdout);
    expect(findings.map(({ rule }) => rule).sort()).toEqual(['answer/does-not-block', 'wiring/not-run']);
  });

  test('a kernel whose Landlock lets files be emptied is refused', async () => {
    const { exitCode, stderr } = await check(makeProject({ wire, script }), { HOOK_SELFTESTS_LANDLOCK_ABI: '2' });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('landlock: this kernel has Landlock ABI 2')]);
  });
});
