import { once } from 'node:events';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { readStored } from '../../../src/store/stored-finding.ts';
import { writeWhole } from '../../../src/support/system/write-whole.ts';
import { scratchFolder, writeFiles } from '../../helpers/project.ts';
import { hasNamespaces } from '../../helpers/sandbox.ts';

const WRITER = buildSync({
  entryPoints: [fileURLToPath(new URL('fixtures/writer.ts', import.meta.url))],
  bundle: true,
  write: false,
  platform: 'node',
  mainFields: ['module', 'main'],
}).outputFiles[0].text;

/** A folder that is both the project and the state folder, with one finding stored in it by a real process. */
async function storeIn(target) {
  const folder = scratchFolder();
  const script = join(scratchFolder(), 'writer.cjs');
  writeFiles('/', { [script]: WRITER });
  const options = { env: { XDG_STATE_HOME: folder }, cwd: folder, reject: false };
  const argv = (name, count) => [process.execPath, script, target, folder, name, String(count)];
  const write = (name, count, wrapper = []) => {
    const [program, ...args] = [...wrapper, ...argv(name, count)];
    return execa(program, args, options);
  };
  await write('first', 1);
  const path = join(
    folder,
    readdirSync(folder, { recursive: true }).find((file) => file.endsWith('.json')),
  );
  return {
    path,
    write,
    ids: () => readStored(path, path).map(({ id }) => id),
    beside: () => readdirSync(dirname(path)),
  };
}

/** Runs a command in a mount namespace of its own, after `setUp`. The folder is `$0` there. */
const mounted = (folder, setUp, after = ':') => ['unshare', '-Urm', 'sh', '-c', `${setUp} && "$@"; ${after}`, folder];

describe.each(['baseline', 'saved'])('the %s file', (target) => {
  test('is whole after a SIGKILL at any moment, and the next writer clears what was left', async () => {
    const { path, write, ids, beside } = await storeIn(target);
    let leftovers = 0;
    for (let round = 0; round < 6 || (leftovers === 0 && round < 40); round += 1) {
      const before = ids();
      const writer = write(`round${round}`, 500);
      await once(writer.stdout, 'data');
      await setTimeout(round % 8);
      writer.kill('SIGKILL');
      await writer;
      expect(ids()).toEqual(expect.arrayContaining([...before, `round${round}-0`]));
      leftovers += beside().length - 1;
    }
    expect(leftovers).toBeGreaterThan(0);
    await write('last', 1);
    expect(beside()).toEqual([basename(path)]);
  });

  test('loses nothing to writers that run at once', async () => {
    const { write, ids } = await storeIn(target);
    const results = await Promise.all(['a', 'b', 'c'].map((name) => write(name, 20)));
    expect(results.map(({ stderr }) => stderr)).toEqual(['', '', '']);
    expect(ids()).toHaveLength(61);
  });

  test.runIf(hasNamespaces)('is unchanged when the disk fills up halfway through', async () => {
    const { path, write } = await storeIn(target);
    const smallDisk = `exec 3<"${path}" && mount -t tmpfs -o size=40k none "$0" && cat <&3 >"${path}"`;
    const { stdout, stderr } = await write('more', 1, mounted(dirname(path), smallDisk, `ls -A "$0"; cat "${path}"`));
    expect(stderr).toContain('cannot be written: no space left on device. It is unchanged.');
    expect(`${stdout}\n`).toBe(`${basename(path)}\n${readFileSync(path, 'utf8')}`);
  });

  test.runIf(hasNamespaces)('is unchanged in a read-only folder', async () => {
    const { path, write, ids } = await storeIn(target);
    const { stderr } = await write('more', 1, mounted(dirname(path), 'mount -o bind,ro "$0" "$0"'));
    expect(stderr).toContain('cannot be written: read-only file system. It is unchanged.');
    expect(ids()).toEqual(['first-0']);
  });
});

test('a link and a mode are kept', () => {
  const folder = scratchFolder();
  writeFiles(folder, { real: 'old' });
  chmodSync(join(folder, 'real'), 0o750);
  symlinkSync('real', join(folder, 'link'));
  writeWhole(join(folder, 'link'), 'link', () => 'new');
  expect(readFileSync(join(folder, 'real'), 'utf8')).toBe('new');
  expect(statSync(join(folder, 'real')).mode & 0o777).toBe(0o750);
  expect(lstatSync(join(folder, 'link')).isSymbolicLink()).toBe(true);
});

test('an old draft is cleared even if its process id is in use again, and no other file is', () => {
  const folder = scratchFolder();
  const draft = `.a.json.${process.pid}-0123abcd.draft`;
  writeFiles(folder, { [draft]: '', '.a.json.draft': '' });
  utimesSync(join(folder, draft), 1, 1);
  writeWhole(join(folder, 'a.json'), 'a.json', () => 'new');
  expect(readdirSync(folder).sort()).toEqual(['.a.json.draft', 'a.json']);
});
