import { expect, test } from 'vitest';
import { asText, catalogue, layOut, on, plugin, SET_UPS } from '../discover/set-ups.ts';
import { jsonReport, makeProject } from '../helpers/project.ts';
import { sandboxFor } from '../helpers/sandbox.ts';
import { binary, useClient, wordsIn } from './support.ts';

const TURN = { steps: [{ prompt: 'Go on.' }] };

const play = useClient();

test.each(SET_UPS)('$name', async ({ files, env, words }) => {
  const { takes } = await play(TURN, asText(files), env);
  expect(wordsIn(takes[0])).toEqual(words);
});

test('of plugins that the client has installed, list --user names the hooks that it starts', async () => {
  const shop = asText({
    ...catalogue('@HOME@/shop', [
      { name: 'a' },
      { name: 'b' },
      { name: 'c', strict: false, hooks: on('Stop', 'c') },
      { name: 'off' },
    ]),
    ...Object.assign({}, ...['a', 'b', 'off'].map((name) => plugin(`@HOME@/shop/${name}`, name))),
    '@HOME@/shop/c/README.md': '',
  });
  const { sh } = await sandboxFor(makeProject({}), { backend: 'unshare', show: [binary] });
  const installing = await sh(
    `set -e; plugin() { '${binary}' plugin "$@"; }
    plugin marketplace add ~/shop
    plugin install a@shop; plugin install b@shop --scope project; plugin install c@shop --scope local
    plugin install off@shop; plugin disable off@shop --scope project`,
    { scene: { files: shop }, env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }, timeoutMs: 300_000 },
  );
  expect(installing).toMatchObject({ exitCode: 0 });
  const written = installing.written.filter(({ path }) => /\.claude\/(settings|plugins\/)/.test(path));
  const files = { ...shop, ...Object.fromEntries(written.map(({ path, text }) => [path, text])) };

  const { root, env } = layOut({ files });
  const { hooks } = await jsonReport(root, ['list', '--user'], { env });
  const listed = hooks.map(({ wiring }) => wiring.command.replace('echo ', '')).sort();
  expect(listed).toEqual(['a', 'b', 'c']);
  expect(wordsIn((await play(TURN, files)).takes[0])).toEqual(listed);
});
