import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { discover } from '../../src/discover/discover.ts';
import { combine } from '../../src/protocol/answer/combine.ts';
import { verdict } from '../../src/protocol/answer/verdict.ts';
import { factsOf } from '../../src/protocol/events.ts';
import { whyNotFired } from '../../src/protocol/matching/fires.ts';
import { duplicateKey } from '../../src/protocol/wiring/active.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';
import { answerOf, FOLDERS, MARKERS, recorded } from './recorded.ts';

const callOn = (event) => ({
  hook_event_name: event,
  ...(factsOf(event).hasTool && { tool_name: 'Bash', tool_input: { command: 'touch listed' } }),
});

describe('answers', () => {
  /** The client keeps no record of an error on these events. */
  const UNRECORDED = ['PermissionRequest', 'PreCompact'];

  test.each(recorded('answers').filter(({ effect }) => effect))('$id', (row) => {
    const { id, event, hooks } = row;
    const verdicts = hooks
      .toSorted((a, b) => (a.sleep_before ?? 0) - (b.sleep_before ?? 0))
      .map((hook) => verdict(event, { type: 'command', command: 'h', ...hook.handler }, answerOf(hook), callOn(event)));
    const result = combine(event, verdicts);

    expect(result.effect).toBe(row.effect);
    if (!UNRECORDED.includes(event)) expect(Boolean(result.error)).toBe(row.error);
    if (event === 'PreToolUse' && result.effect === 'halt') expect(result.prevents).toBe(!row.toolRan);
    if (row.files) expect(result.updatedInput).toEqual({ command: `touch ${row.files[0]}` });
    // Late words of a background hook, compaction instructions and a replaced tool output are no passages.
    if (result.background || event === 'PreCompact' || id.includes('upd_output')) return;
    // The client's own error text quotes the hook's JSON, and ours does not.
    if (/failblock.*(noname|wrongname)/.test(id)) return;
    const told = MARKERS.filter((marker) => result.toModel.some((passage) => passage.includes(marker)));
    expect(told.sort()).toEqual(row.modelSaw.toSorted());
  });
});

describe.each(recorded('filters'))('matchers and if rules on $event', ({ event, inputs, rows }) => {
  test.each(rows)('$id', (row) => {
    const wired = { matcher: row.matcher, handler: { type: 'command', command: 'h', if: row.if } };
    const fires = (input) => !whyNotFired(wired, { hook_event_name: event, ...input }, FOLDERS);
    expect(inputs.filter(fires)).toEqual(row.fired.map((index) => inputs[index]));
  });
});

describe('settings', () => {
  const LEFT_OUT = {
    'cfg.agent_project': 'whether the user has trusted the folder is not in the project',
    'cfg.plugin_disable_all': 'a plugin is checked for all the projects that use it, whatever this one sets',
    'cfg.skill_unused': 'whether a skill is invoked is not in the project',
    'cfg.started_in_subdir': 'we take the session to start at the root of the project',
    'cfg.started_in_subdir_trusted': 'the same',
  };
  /** These sessions made two calls, so only whether a script ran is compared. */
  const TWO_CALLS = /agent_|skill_used|once_in/;

  test.each(recorded('settings').filter(({ id }) => !(id in LEFT_OUT)))('$id', ({ id, files, runs }) => {
    const home = scratchFolder();
    const texts = Object.entries(files).map(([name, value]) => [
      name.replace('../plug/', 'plug/'),
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
    writeFiles(join(home, 'project'), { '.claude/keep': '', '../.claude/keep': '', ...Object.fromEntries(texts) });
    const project = discover({ cwd: join(home, 'project'), user: true, home, managedFolder: join(home, 'none') });

    const started = new Map(
      project.hooks
        .map(({ wiring }) => wiring)
        .filter((wiring) => wiring && !wiring.inactive && /^(PreToolUse|Stop|SubagentStop)$/.test(wiring.event))
        .filter((wiring) => !whyNotFired(wiring, callOn(wiring.event), FOLDERS))
        .map(({ event, handler, in: file }) => [event + duplicateKey(handler, file.pluginRoot), handler.command]),
    );
    for (const [script, count] of Object.entries(runs)) {
      const ours = [...started.values()].filter((command) => command.includes(`/${script}.sh`)).length;
      expect(ours, script).toBe(TWO_CALLS.test(id) ? Math.min(count, 1) : count);
    }
  });
});
