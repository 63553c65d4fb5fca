import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Project } from '../discover/types.ts';
import { isObject, objectIn } from '../protocol/shapes.ts';
import { distinct } from '../support/lists.ts';
import { displayName } from '../support/system/paths.ts';
import { readText } from '../support/system/read.ts';
import { isFile } from '../support/system/stat.ts';

/** What a plugin can bring beside hooks, by where it lies. */
const PLUGIN_PARTS = {
  '.mcp.json': 'MCP servers',
  '.lsp.json': 'language servers',
  monitors: 'monitors',
  bin: "programs for the agent's commands",
  commands: 'commands',
  skills: 'skills',
  agents: 'agents',
};
/** The keys of a manifest or of settings with which the client starts a program. */
const KEYS = {
  mcpServers: 'MCP servers',
  lspServers: 'language servers',
  monitors: 'monitors',
  statusLine: 'the status line',
  apiKeyHelper: 'the key helper',
};

/** All that the client would take from here, hooks apart. */
export function otherParts({ root, wiringFiles, problems }: Project): string[] {
  const named = (what: string, path: string): string => `${what} (${displayName(path, root, homedir())})`;
  const plugins = distinct(wiringFiles.flatMap(({ pluginRoot }) => pluginRoot ?? []));
  const parts = [
    ...plugins.flatMap((plugin) => Object.entries(PLUGIN_PARTS).map(([name, what]) => [what, join(plugin, name)])),
    [PLUGIN_PARTS['.mcp.json'], join(root, '.mcp.json')],
  ];
  const manifests = plugins.map((plugin) => join(plugin, '.claude-plugin/plugin.json')).filter(isFile);
  const files = [...manifests.map((path) => ({ path, data: objectIn(readText(path)) })), ...wiringFiles];
  return distinct([
    ...parts.flatMap(([what = '', path = '']) => (existsSync(path) ? named(what, path) : [])),
    ...files.flatMap(({ path, data }) =>
      Object.entries(KEYS).flatMap(([key, what]) => (isObject(data) && key in data ? named(what, path) : [])),
    ),
    ...problems.map(({ file, cause }) => `${file} (${cause})`),
  ]);
}
