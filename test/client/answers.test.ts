import fc from 'fast-check';
import { describe, test } from 'vitest';
import { cueFor } from '../../src/client/cues.ts';
import { agrees, observe } from '../../src/client/observe.ts';
import { MOCK } from '../../src/client/types.ts';
import { stage } from '../../src/inputs/payload/stage.ts';
import { combine } from '../../src/protocol/answer/combine.ts';
import { verdict } from '../../src/protocol/answer/verdict.ts';
import { factsOf } from '../../src/protocol/events.ts';
import { deedsArbitrary } from '../protocol/arbitraries.ts';
import { answerOf, MARKERS, recorded } from '../protocol/recorded.ts';
import { generate, someOf, useClient } from './support.ts';

const EVENTS = `PreToolUse PreToolUse PreToolUse PreToolUse PermissionRequest PermissionRequest PostToolUse PostToolUse
  PostToolUseFailure PostToolBatch UserPromptSubmit UserPromptSubmit UserPromptExpansion PreSkillShellCommand Stop Stop
  SubagentStart SubagentStop SessionStart PreCompact PreModelSwitch TaskCreated TaskCompleted`.split(/\s+/);

const play = useClient();

describe.concurrent('generated answers', () => {
  const situation = fc.tuple(fc.constantFrom(...EVENTS), fc.constantFrom(1, 1, 1, 2)).chain(([event, count]) =>
    fc.record({
      event: fc.constant(event),
      hooks: fc.array(deedsArbitrary(event), { minLength: count, maxLength: count }),
    }),
  );
  test.for(generate(situation, 0.5))('%# on $event', compare);
});

describe.concurrent('recorded answers', () => {
  const classified = recorded('answers').filter(({ effect }) => effect);
  test.for(someOf(classified, 0.25))('$id', compare);
});

async function compare({ event, hooks }, { expect }) {
  const fields = factsOf(event).hasTool ? { tool_name: 'Bash', tool_input: { command: 'touch unlisted' } } : {};
  const { payload } = stage({ event, fields });
  const handlers = hooks.map(({ handler }, index) =>
    handler?.type === 'http'
      ? { ...handler, url: `${MOCK}/${index}` }
      : { type: 'command', command: `exec "$CLAUDE_PROJECT_DIR"/${index}.sh`, ...handler },
  );
  const verdicts = hooks.map((deeds, index) => verdict(event, handlers[index], answerOf(deeds), payload));
  const predicted = combine(event, verdicts);
  // Which of two hooks finishes first is a race.
  const possible = [predicted, combine(event, verdicts.toReversed())].map(({ effect }) => effect);

  const cue = cueFor(payload);
  const pages = Object.fromEntries(hooks.map(({ status, stdout }, index) => [`/${index}`, { status, body: stdout }]));
  const { takes, payloads } = await play(
    { ...cue.play, pages, settings: { hooks: { [event]: [{ hooks: handlers }] } } },
    Object.assign({}, cue.files, ...hooks.map(filesFor)),
  );
  const take = takes.at(-1);
  const { effect } = observe(event, take);

  const about = JSON.stringify(hooks);
  if (effect === 'proceed') expect(payloads, about).not.toEqual([]);
  expect(
    possible.some((one) => agrees(event, one, effect)),
    `${effect}, not ${possible}: ${about}`,
  ).toBe(true);
  if (hooks.length > 1 || predicted.background || !wordingIsModelled(event, hooks[0], predicted)) return;
  const markersIn = (texts) => MARKERS.filter((marker) => texts.some((text) => text.includes(marker)));
  expect(markersIn(predicted.toModel), about).toEqual(markersIn(take.requests.flatMap(({ texts }) => texts)));
}

/** Left out: instructions for compaction, a replaced tool output, and errors in which the client quotes the hook. */
function wordingIsModelled(event, { handler, stdout }, { reading }) {
  const quoted = handler?.onFailure === 'block' && reading.kind !== 'empty';
  return event !== 'PreCompact' && !stdout.includes('updatedToolOutput') && !quoted;
}

function filesFor({ exit, stdout, stderr = '', signal, sleep_before = 0, sleep_after = 0 }, index) {
  const script = [
    '#!/bin/sh',
    `grep -q '"stop_hook_active":true' && exit 0`,
    `sleep ${sleep_before}; cat "$0.out"; cat "$0.err" >&2; sleep ${sleep_after}`,
    signal ? `kill -${signal} $$` : `exit ${exit}`,
  ];
  return { [`${index}.sh`]: script.join('\n'), [`${index}.sh.out`]: stdout, [`${index}.sh.err`]: stderr };
}
