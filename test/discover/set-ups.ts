import { join } from 'node:path';
import { mapValues } from 'es-toolkit';
import { scratchFolder, writeFiles } from '../helpers/project.ts';

const PLUGINS = '@HOME@/.claude/plugins';
const USER = '@HOME@/.claude/settings.json';
const CLONE = `${PLUGINS}/marketplaces/shop`;

export const on = (event, ...handlers) => ({
  [event]: [
    { hooks: handlers.map((one) => ({ type: 'command', ...(one.command ? one : { command: `echo ${one}` }) })) },
  ],
});
export const plugin = (folder, name, hooks = on('SessionStart', name), manifest = {}) => ({
  [`${folder}/.claude-plugin/plugin.json`]: { name, ...manifest },
  [`${folder}/hooks/hooks.json`]: { hooks },
});
export const catalogue = (folder, entries) => ({
  [`${folder}/.claude-plugin/marketplace.json`]: {
    name: 'shop',
    owner: { name: 'owner' },
    plugins: entries.map((entry) => ({ source: `./${entry.name}`, ...entry })),
  },
});
const known = (source, installLocation) => ({
  [`${PLUGINS}/known_marketplaces.json`]: {
    shop: { source, installLocation, lastUpdated: '2026-01-01T00:00:00.000Z' },
  },
});
const enabling = (switches) => ({
  enabledPlugins: Object.fromEntries(Object.entries(switches).map(([name, value]) => [`${name}@shop`, value])),
});
export const cached = (name, version = '1.0.0') => `${PLUGINS}/cache/shop/${name}/${version}`;

/** A marketplace from git, with these plugins installed as the client lays them out. */
export function fromGit(installs, entries = Object.keys(installs).map((name) => ({ name }))) {
  const records = Object.entries(installs).map(([name, list]) => [
    `${name}@shop`,
    list.map(({ version = '1.0.0', ...more }) => ({
      scope: 'user',
      installPath: cached(name, version),
      version,
      ...more,
    })),
  ]);
  return {
    ...known({ source: 'git', url: 'https://git.example.invalid/shop.git' }, CLONE),
    ...catalogue(CLONE, entries),
    ...Object.assign({}, ...Object.keys(installs).map((name) => plugin(cached(name), name))),
    [`${PLUGINS}/installed_plugins.json`]: { version: 2, plugins: Object.fromEntries(records) },
    [USER]: enabling(mapValues(installs, () => true)),
  };
}

/** Files, and what the hooks that the client starts in one turn print. The conformance tests ask the real one. */
export const SET_UPS = [
  {
    name: 'the strongest settings say which plugins are on',
    files: {
      ...fromGit({ a: [{}], b: [{}], c: [{}], d: [{}] }),
      [USER]: enabling({ a: true, b: true, c: true }),
      '.claude/settings.json': enabling({ b: false, c: false }),
      '.claude/settings.local.json': enabling({ c: true }),
    },
    words: ['a', 'c'],
  },
  {
    name: "a project's disableAllHooks stops plugins too",
    files: { ...fromGit({ a: [{}] }), '.claude/settings.json': { disableAllHooks: true } },
    words: [],
  },
  {
    name: 'the first install that applies to the project is used',
    files: {
      ...fromGit({
        a: [
          { scope: 'project', projectPath: '/elsewhere' },
          { scope: 'local', projectPath: '@PROJECT@', version: '2.0.0' },
          {},
        ],
        b: [{ scope: 'project', projectPath: '/elsewhere' }],
      }),
      ...plugin(cached('a', '2.0.0'), 'a', on('SessionStart', 'a2')),
      [USER]: {},
      '.claude/settings.json': enabling({ a: true, b: true }),
    },
    words: ['a2'],
  },
  {
    name: 'a plugin that its marketplace no longer lists is not loaded',
    files: fromGit({ a: [{}], b: [{}] }, [{ name: 'a' }]),
    words: ['a'],
  },
  {
    name: 'a marketplace that is a folder is used where it lies',
    files: {
      ...fromGit({ a: [{}] }),
      ...known({ source: 'directory', path: '@HOME@/shop' }, '@HOME@/shop'),
      ...catalogue('@HOME@/shop', [{ name: 'a' }, { name: 'b', strict: false, hooks: on('Stop', 'b-entry') }]),
      ...plugin('@HOME@/shop/a', 'a', on('SessionStart', 'a-edited')),
      '@HOME@/shop/b/README.md': '',
      [USER]: enabling({ a: true, b: true }),
    },
    words: ['a-edited', 'b-entry'],
  },
  {
    name: "an entry's hooks, as they were at the install, replace the plugin's own for their events",
    files: {
      ...fromGit(
        {
          a: [{}],
          b: [{ entryDeclarations: { strict: true, relativeSource: './b', hooks: on('Stop', 'b-then') } }],
          c: [{}],
        },
        [
          { name: 'a', hooks: on('SessionStart', 'a-entry') },
          { name: 'b', hooks: on('Stop', 'b-now') },
          { name: 'c', strict: false, hooks: on('Stop', 'c-entry') },
        ],
      ),
      ...plugin(cached('a'), 'a', { ...on('SessionStart', 'a'), ...on('Stop', 'a-stop') }),
    },
    words: ['a-entry', 'a-stop', 'b', 'b-then'],
  },
  {
    name: 'a plugin among the skills is on unless it is turned off',
    files: {
      ...plugin('@HOME@/.claude/skills/a', 'a'),
      ...plugin('@HOME@/.claude/skills/folder', 'b'),
      ...plugin('@HOME@/.claude/skills/c', 'c', undefined, { defaultEnabled: false }),
      [USER]: { enabledPlugins: { 'b@skills-dir': false } },
    },
    words: ['a'],
  },
  {
    name: "the user's options reach variables and args, and a plugin's bin is not on PATH",
    files: {
      ...fromGit({ a: [{}] }),
      ...plugin(
        cached('a'),
        'a',
        on(
          'SessionStart',
          'variable=$CLAUDE_PLUGIN_OPTION_LEVEL,$CLAUDE_PLUGIN_OPTION_COLOUR',
          'shell=${user_config.level}',
          { command: 'echo', args: ['args=${user_config.level}'] },
          { command: 'echo', args: ['unset=${user_config.colour}'] },
          { command: 'bare-tool' },
        ),
        {
          userConfig: mapValues({ level: 0, colour: 0 }, () => ({
            type: 'string',
            title: 't',
            description: 'd',
            default: 'x',
          })),
        },
      ),
      [`${cached('a')}/bin/bare-tool`]: '#!/bin/sh\necho bare\n',
      [USER]: { ...enabling({ a: true }), pluginConfigs: { 'a@shop': { options: { level: 'high' } } } },
      '.claude/settings.json': { pluginConfigs: { 'a@shop': { options: { level: 'low' } } } },
    },
    words: ['args=high', 'variable=high,'],
  },
  {
    name: 'CLAUDE_CONFIG_DIR takes the place of ~/.claude',
    env: { CLAUDE_CONFIG_DIR: '@HOME@/work' },
    files: {
      [USER]: { hooks: on('SessionStart', 'usual') },
      '@HOME@/work/settings.json': { hooks: on('SessionStart', { command: '"$CLAUDE_CONFIG_DIR"/hooks/a.sh' }) },
      '@HOME@/work/hooks/a.sh': '#!/bin/sh\necho work\n',
      ...plugin('@HOME@/work/skills/b', 'b'),
    },
    words: ['b', 'work'],
  },
];

export const asText = (files) =>
  mapValues(files, (value) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2)));

/** Writes a set-up into a home folder and a project of the test's own. */
export function layOut({ files, env = {} }) {
  const [home, root] = [scratchFolder(), scratchFolder()];
  const fill = (text) => text.replaceAll('@HOME@', home).replaceAll('@PROJECT@', root);
  for (const [name, text] of Object.entries(asText(files))) {
    writeFiles('/', { [name.startsWith('@') ? fill(name) : join(root, name)]: fill(text) });
  }
  return { home, root, env: { HOME: home, ...mapValues(env, fill) } };
}
