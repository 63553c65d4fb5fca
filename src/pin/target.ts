import type { Script } from '../discover/types.ts';
import type { RunResult } from '../exec/types.ts';
import { withFolders } from '../inputs/paths.ts';
import { plainInput } from '../inputs/plain.ts';
import { subjectOf, withSubject } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { hasVerdict, poolOf } from '../mutate/pool.ts';
import { readsVariable } from '../rules/selftest/undeclared.ts';
import type { Campaign } from '../search/campaign.ts';
import type { Outline } from '../source/outline.ts';
import { testBlock } from '../source/test-block.ts';
import { distinct } from '../support/lists.ts';
import type { Edit } from '../support/text/spans.ts';
import { applyEdits } from '../support/text/spans.ts';
import { WRITERS } from './blocks/index.ts';
import { wantOf } from './expectations.ts';
import { harnessOf } from './harness.ts';
import { hasOurBlock, newBlock, newMarker, withCases } from './insert.ts';
import { ownFields } from './payloads.ts';
import { sharedSetUp } from './shared-set-up.ts';
import { copyOf, type Entry, entriesOf } from './tables.ts';
import type { BlockWriter, Case, Expectation, Want } from './types.ts';

/** The test that cases are added to. */
export interface Target {
  kind: 'new' | 'ours' | 'theirs';
  takes(expectation: Expectation, testCase: Case): boolean;
  /** The script with its marker, and with these cases in its test. */
  sourceWith(rows: Row[]): string;
}

export interface Row {
  expectation: Expectation;
  testCase: Case;
}

export async function targetIn(script: Script, outline: Outline, campaign: Campaign): Promise<Target> {
  const { source } = script;
  const writer = WRITERS[script.language] as BlockWriter;
  const harness = harnessOf(campaign, script, source.slice(0, outline.firstStatement), sharedSetUp(campaign, script));
  // A test that we cannot find is still a test, and a new one in front would hide it.
  const isNew = !readsVariable(script) && !campaign.selftest?.namesVariable;
  const marker = script.markerLine === undefined ? [newMarker(writer, source, outline)] : [];
  if (!isNew && !hasOurBlock(source)) return theirTest(script, outline, campaign, marker);

  const start = applyEdits(source, isNew ? [newBlock(writer, harness, outline)] : marker);
  const grown = (cases: Case[]): string | undefined => withCases(writer, harness, start, cases);
  return {
    kind: isNew ? 'new' : 'ours',
    takes: (_, testCase) => grown([testCase]) !== undefined,
    sourceWith: (rows) => grown(rows.map(({ testCase }) => testCase)) ?? start,
  };
}

async function theirTest(script: Script, outline: Outline, campaign: Campaign, marker: Edit[]): Promise<Target> {
  const { source } = script;
  const writer = WRITERS[script.language] as BlockWriter;
  const entries = entriesOf(source, outline, testBlock(source, outline));
  const carrier = poolOf(campaign).results.find(hasVerdict)?.input ?? plainInput(campaign.event, campaign.tools[0]);
  const models = await modelsAmong(entries, carrier, campaign);
  const editsFor = ({ expectation: { input, want } }: Row): Edit[] => {
    const model = models.get(want);
    const text = withFolders(subjectOf(input)?.text ?? '', { project: '/project', home: '/home/user' });
    const isThere = entries.some(({ subject, rest }) => subject === text && rest === model?.rest);
    return model && !isThere ? [copyOf(source, model, writer.string(text))] : [];
  };
  return {
    kind: 'theirs',
    takes: ({ input, want }, { scene }) => !scene && models.has(want) && isLike(input, carrier),
    sourceWith: (rows) => applyEdits(source, [...marker, ...rows.flatMap(editsFor)]),
  };
}

/** For each answer, an entry to copy. What the hook says to the entries shows how their table spells each answer. */
async function modelsAmong(entries: Entry[], carrier: Input, campaign: Campaign): Promise<Map<Want, Entry>> {
  const results = await campaign.tryAll(entries.map(({ subject }) => withSubject(carrier, subject)));
  const answered = entries.map((entry, index) => ({ entry, want: wantOf(results[index] as RunResult) }));
  const support = ({ entry, want }: (typeof answered)[number]): number =>
    answered.filter((other) => other.want === want && other.entry.rest === entry.rest).length;
  const best = distinct(
    answered.toReversed().toSorted((a, b) => support(b) - support(a)),
    ({ want }) => want,
  );
  const models = distinct(best, ({ entry }) => entry.rest);
  // Rows that all get one answer may be anything, such as the test's set-up.
  return new Map(models.length > 1 ? models.map(({ want, entry }) => [want, entry]) : []);
}

/** It differs from the carrier in nothing but what a row can say. */
function isLike(input: Input, carrier: Input): boolean {
  const shape = (one: Input): string =>
    JSON.stringify([subjectOf(one)?.kind, one.fields.tool_name, Object.keys(ownFields(one))]);
  return shape(input) === shape(carrier);
}
