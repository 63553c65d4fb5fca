import { basename, dirname, relative, resolve } from 'node:path';
import type { Script, Wiring } from '../discover/types.ts';
import { factsOf } from '../protocol/events.ts';
import type { Campaign } from '../search/campaign.ts';
import { simpleCommands } from '../support/shell/walk.ts';
import { staticValue, wordsOf } from '../support/shell/words.ts';
import { isWithin } from '../support/system/paths.ts';
import { realPath } from '../support/system/stat.ts';
import { neededBase } from './payloads.ts';
import type { Harness } from './types.ts';

/** Paths are relative, so that the test works in every checkout. */
export function harnessOf(campaign: Campaign, script: Script, header: string, sharedSetUp: string[]): Harness {
  const {
    hook: { wiring },
    event,
    model,
    results,
  } = campaign;
  const folder = dirname(script.path);
  const root = rootOf(campaign, script);
  const pluginRoot = wiring?.in.pluginRoot;
  return {
    script,
    header,
    event,
    base: neededBase(event, model.code),
    project: relative(folder, root) || '.',
    plugin: pluginRoot && (relative(root, pluginRoot) || '.'),
    args: wiring ? argumentsOf(wiring, script) : [],
    exitRefuses: !factsOf(event).ignores?.includes('exit 2'),
    answersInJson: results.some(({ execution }) => execution.stdout.trimStart().startsWith('{')),
    sharedSetUp,
  };
}

/** The folder that the test takes for the project. A script outside the project has only its own. */
export function rootOf({ project, hook }: Campaign, script: Script): string {
  const root = hook.wiring?.projectDir ?? project.root;
  return isWithin(script.path, root) ? root : dirname(script.path);
}

function argumentsOf({ handler: { command = '', args }, projectDir, in: file }: Wiring, script: Script): string[] {
  const variables = { CLAUDE_PROJECT_DIR: projectDir, CLAUDE_PLUGIN_ROOT: file.pluginRoot };
  const calls = args
    ? [[command, ...args]]
    : simpleCommands(command).map((call) =>
        wordsOf(call).map((word) => staticValue(word, { variables }) ?? word.text.replaceAll('"', '')),
      );
  const isScript = (word: string): boolean =>
    basename(word) === basename(script.path) || realPath(resolve(projectDir, word)) === script.path;
  const words = calls.findLast((call) => call.some(isScript)) ?? [];
  // An argument that is a path of this checkout would be wrong in the next. The test starts in the project.
  return words.slice(words.findIndex(isScript) + 1).map((word) => word.replaceAll(projectDir, '.'));
}
