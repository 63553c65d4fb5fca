import { basename, dirname } from 'node:path';
import { callsOf } from '../../discover/command/calls.ts';
import type { Project, WiredHook, Wiring } from '../../discover/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { matcherAccepts } from '../../protocol/matching/matcher.ts';
import { isObject, objectIn } from '../../protocol/shapes.ts';
import { TOOL_NAMES } from '../../protocol/tools.ts';
import { duplicateKey } from '../../protocol/wiring/active.ts';
import { valueAt } from '../../support/json/values.ts';
import { groupBy } from '../../support/lists.ts';
import { attempt, readText } from '../../support/system/read.ts';
import type { Rule } from '../types.ts';
import { activeHooks } from './active.ts';

const LOCAL = {
  hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/hook"' }] }] },
};

export const duplicate: Rule = {
  id: 'wiring/duplicate',
  severity: 'warning',
  summary: 'The same script runs twice for one event.',
  about: `The client merges handlers only when they are written alike and come from the settings. A script that is wired in two
spellings, or by the settings and by an enabled plugin, runs twice: its context is added twice, and its counters count double.

Handlers with other arguments, another \`if\` or matchers that never meet are no fault.`,
  example: {
    fires: {
      wire: { event: 'SessionStart' },
      script: '#!/bin/sh\necho "Run the tests with make check."\n',
      files: { '.claude/settings.local.json': `${JSON.stringify(LOCAL, null, 2)}\n` },
    },
    mended: { files: { '.claude/settings.local.json': '{}\n' } },
  },

  *inspect(project) {
    const loaded = activeHooks(project).filter(({ script, wiring }) => script && isAlwaysLoaded(wiring, project));
    for (const alike of groupBy(loaded, callKey)) {
      for (const [index, hook] of alike.entries()) {
        const other = alike.slice(0, index).find(({ wiring }) => meet(wiring, hook.wiring))?.wiring;
        if (!other) continue;
        yield {
          cause: 'twice',
          hook,
          place: hook.wiring.place,
          message: `${hook.script?.file} is also wired at ${other.place.file}:${other.place.line}, so it runs twice on ${other.event}.`,
          fix: 'Remove one of the two handlers.',
        };
      }
    }
  },
};

/** The same for two handlers that give the same script the same words. */
function callKey({ script, wiring: { handler, event, projectDir, started } }: WiredHook): string {
  const name = basename(script?.path ?? '');
  const calls = callsOf(handler, projectDir, { CLAUDE_PROJECT_DIR: projectDir, CLAUDE_PLUGIN_ROOT: projectDir });
  const words = calls.map((call) =>
    call.words.slice(call.words.findIndex((word) => basename(word ?? '') === name) + 1),
  );
  const variables = handler.command?.match(/\b\w+=\S*/g);
  return JSON.stringify([script?.path, projectDir, event, handler.if, started.length, words, variables]);
}

function isAlwaysLoaded({ in: file }: Wiring, { wiringFiles }: Project): boolean {
  if (file.kind !== 'plugin' || !file.pluginRoot) return file.kind === 'settings';
  const manifest = attempt([], () => readText(`${file.pluginRoot}/.claude-plugin/plugin.json`));
  const name = objectIn(manifest ?? '')?.name ?? basename(file.pluginRoot);
  const switches = wiringFiles.map(({ data }) => valueAt(data, 'enabledPlugins')).filter(isObject);
  const values = switches.flatMap(Object.entries).flatMap(([id, isOn]) => (id.startsWith(`${name}@`) ? isOn : []));
  return file.plugin !== undefined || (values.length > 0 && values.every(Boolean));
}

function meet(one: Wiring, other: Wiring): boolean {
  // Settings in different folders, such as a dotfiles folder and the project's own, are for different sessions.
  const areSettings = one.in.kind === 'settings' && other.in.kind === 'settings';
  if (areSettings && dirname(one.in.path) !== dirname(other.in.path)) return false;
  // The client runs such twins once, whatever their matchers.
  if (areSettings && duplicateKey(one.handler, '') === duplicateKey(other.handler, '')) return false;
  const { matcher, hasTool } = factsOf(one.event);
  if (!matcher || (one.matcher || '*') === (other.matcher || '*')) return true;
  const values = hasTool ? TOOL_NAMES : (matcher.values ?? []);
  return values.some((value) => [one, other].every((wiring) => matcherAccepts(wiring.event, wiring.matcher, value)));
}
