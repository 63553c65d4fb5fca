import { optionsNamedBy, optionVariable } from '../../protocol/start.ts';
import type { Handler } from '../../protocol/types.ts';
import type { Loaded } from './load.ts';
import { objectAt } from './plugins.ts';

/** What a plugin's options and its marketplace entry make of one of its handlers. */
export function inItsPlugin(
  { site, file }: Loaded,
  event: string,
  handler: Handler,
  files: Loaded[],
): { env: Record<string, string>; inactive?: string } {
  if (!site.pluginRoot) return { env: {} };
  const ofPlugin = files.filter((other) => other.site.pluginRoot === site.pluginRoot);
  const manifest = ofPlugin.find((other) => other.site.kind === 'manifest' && !other.site.within);
  const declared = (key: string): Record<string, unknown> => objectAt(manifest?.data, 'userConfig', key);
  const options = site.plugin?.options ?? {};
  const lacking = optionsNamedBy(handler).filter((key) => !Object.hasOwn(options, key));
  // The value of a secret, or of an option in a plugin that is not installed, is not ours to know.
  const unset = site.plugin && lacking.find((key) => !declared(key).sensitive);
  const samples = lacking.map((key) => [key, declared(key).default ?? 'example']);
  const values = [...samples, ...Object.entries(options)];

  const entry = ofPlugin.find((other) => other.site.within);
  const isReplaced = file.kind === 'plugin' && !site.within && Object.hasOwn(objectAt(entry?.data, 'hooks'), event);
  const causes = [
    entry?.site.conflicts && `the client does not load the plugin: see its entry in ${entry.file.file}`,
    isReplaced && `the hooks for ${event} in ${entry?.file.file} take its place`,
    unset && `the client does not start it while the plugin's option "${unset}" is not set`,
  ];
  return {
    env: Object.fromEntries(values.map(([key, value]) => [optionVariable(String(key)), String(value)])),
    inactive: causes.find((cause) => typeof cause === 'string'),
  };
}
