import type { Read } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import { projectRelative, withShortPaths } from '../../inputs/paths.ts';
import { factsOf } from '../../protocol/events.ts';
import { ownWrites } from '../../sandbox/writes.ts';
import type { Campaign } from '../../search/campaign.ts';
import { lineOf } from '../../source/model.ts';
import { lineKey, placeOfSpot, spotAt } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { filesReadIn } from './files-read.ts';
import { sharedBySessions } from './session-variable.ts';
import { lostInSubshell } from './subshell.ts';

const PROCESS_ID = /\$\{?(\$|PPID|BASHPID)|\bgetp?pid\b|\bprocess\.p?pid\b/;
/** A line that is ready for the file not to be there. A scratch file is read without such care. */
const ASKS_IF_THERE = /-[ef] |exists|is_?file|\|\| *(echo|printf)/;
const MOST_TRIES = 3;

const once = (name: string): string => `#!/bin/bash
marker="\${TMPDIR:-/tmp}/greeted-${name}"
[ -f "$marker" ] && exit 0
touch "$marker"
echo 'Read CONTRIBUTING.md first.'
`;

export const stateLost: Rule = {
  id: 'effect/state-lost',
  severity: 'warning',
  summary: 'State that the hook keeps does not reach its next call, or the end of this one.',
  about: `Each call of a hook is a new process. A marker or a counter that is named after a process id is never found again, so
"once a session" becomes "every time". The same input is sent twice, and the files that the hook asks for are compared.

The client sets no \`CLAUDE_SESSION_ID\`. State that is named after it is shared by all sessions, so "once a session" becomes "once".

A loop behind a pipe is a process of its own too. A flag or a count that it sets is gone when the script comes to test it.

Under \`fuzz\`, a file that is read, changed and written back with no lock is a note: the hooks of parallel tool calls
overwrite each other's changes.`,
  example: {
    fires: { wire: { event: 'UserPromptSubmit' }, script: once('$$') },
    mended: { script: once('$(jq -r .session_id)') },
  },

  async *experiment(campaign) {
    yield* lostInSubshell(campaign);
    if (PROCESS_ID.test(campaign.model.code)) yield* namedByProcess(campaign);
    yield* sharedBySessions(campaign);
    if (campaign.isDeep && factsOf(campaign.event).hasTool) yield* withoutLock(campaign);
  },
};

async function* namedByProcess(campaign: Campaign): AsyncIterable<Diagnostic> {
  const asked = plainestFirst(campaign.results).flatMap((result) =>
    filesReadIn(result).flatMap((read) =>
      /\d/.test(read.name) && isState(read, result, campaign) ? { result, read } : [],
    ),
  );
  for (const { result, read } of distinct(asked, (one) => lineKey(one.read)).slice(0, MOST_TRIES)) {
    const again = await campaign.try(result.input, { trace: true, force: true });
    const other = filesReadIn(again).find((one) => lineKey(one) === lineKey(read) && differInAnId(one.name, read.name));
    if (!other) continue;
    const [first = [], second = []] = (await twice(campaign, result)).map((one) =>
      writesOf(one).map(({ path }) => path),
    );
    if (first.some((path) => second.includes(path) && shapeOf(path) === shapeOf(projectRelative(read.name)))) continue;
    yield {
      cause: 'process id',
      message: `The hook looks for its state in ${withShortPaths(shapeOf(read.name))}, where N is a process id. That is new in every call, so the state is never found.`,
      fix: 'Name the file after session_id from the payload.',
      names: PROCESS_ID,
      input: result.input,
      rounds: 2,
    };
    return;
  }
}

/** The hook asks whether the file is there, and it or another hook leaves such a file behind. */
function isState(read: Read, result: RunResult, { model, setup }: Campaign): boolean {
  const spot = spotAt(model, read);
  const wasMissed = result.trace?.errors.some(({ text }) => text.includes(read.name));
  if (!wasMissed && !(spot && ASKS_IF_THERE.test(lineOf(spot.in, spot.offset)))) return false;
  const isKept = writesOf(result).some(({ path }) => shapeOf(path) === shapeOf(projectRelative(read.name)));
  return isKept || setup.peers.writersOf(read.name).length > 0;
}

/** They differ in one number, which is too short to be a time. */
function differInAnId(one: string, other: string): boolean {
  const others: string[] = other.match(/\d+/g) ?? [];
  const changed = (one.match(/\d+/g) ?? []).filter((number, index) => number !== others[index]);
  return shapeOf(one) === shapeOf(other) && changed.length === 1 && changed.every((number) => number.length <= 7);
}

function shapeOf(path: string): string {
  return path.replace(/\d+/g, 'N');
}

async function* withoutLock(campaign: Campaign): AsyncIterable<Diagnostic> {
  const takesLock = campaign.model.files.some(({ tokens, outline }) =>
    [...tokens.map(({ text }) => text), ...(outline?.mentions ?? []).map(({ name }) => name)].some((word) =>
      /(?<![bc])lock|mutex/i.test(word),
    ),
  );
  const rewrites = campaign.results.flatMap((result) =>
    filesReadIn(result).flatMap((read) => (textOf(read, result) === undefined ? [] : { result, read })),
  );
  for (const { result, read } of takesLock ? [] : distinct(rewrites, (one) => lineKey(one.read)).slice(0, MOST_TRIES)) {
    const [first, second] = (await twice(campaign, result)).map((one) => textOf(read, one));
    const spot = spotAt(campaign.model, read);
    if (!first || !second || !buildsOn(first, second)) continue;
    yield {
      cause: 'no lock',
      severity: 'note',
      message: `The hook reads ${withShortPaths(projectRelative(read.name))}, changes it and writes it back with no lock. Hooks of parallel tool calls then lose each other's changes.`,
      fix: 'Hold a lock (flock) from the read to the write, or append a line for each call.',
      place: spot && placeOfSpot(spot),
      input: result.input,
      rounds: 2,
    };
    return;
  }
}

/** The second text has a count that is one higher, or more entries, and was not appended. */
function buildsOn(first: string, second: string): boolean {
  const [before = [], after = []] = [first, second].map((text) =>
    text.match(/(?<![\d.:-])\d{1,4}(?![\d.:-])/g)?.map(Number),
  );
  const counts = before.some((number, index) => after[index] === number + 1);
  return !second.startsWith(first) && (counts || second.length > first.length + 8);
}

function twice(campaign: Campaign, { input }: RunResult): Promise<RunResult[]> {
  return campaign.series(async (send) => [await send(input), await send(input)]);
}

function writesOf({ execution }: RunResult): RunResult['execution']['written'] {
  return ownWrites(execution.written).filter(({ change }) => change === 'written');
}

function textOf({ name }: Read, result: RunResult): string | undefined {
  return writesOf(result).find(({ path }) => path === projectRelative(name))?.text;
}
