import { isDeepStrictEqual } from 'node:util';
import { mapKeys, pickBy, takeWhile } from 'es-toolkit';
import * as v from 'valibot';
import type { RunResult } from '../../exec/types.ts';
import { caseInputs } from '../../inputs/cases.ts';
import { projectRelative, withShortPaths } from '../../inputs/paths.ts';
import { subjectOf } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { sideEffectsOf } from '../../mutate/behaviour.ts';
import { poolOf } from '../../mutate/pool.ts';
import { usesGit } from '../../mutate/runner.ts';
import { judgeCase } from '../../rules/guard/case.ts';
import { siblingsOf } from '../../rules/guard/siblings.ts';
import type { Scene } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { callsOf, withCallsNoted } from '../../store/calls.ts';
import { type Case, resolveHook } from '../../store/hook-settings.ts';
import { settingsSchema, type WrittenCase } from '../../store/settings-schema.ts';
import { parseDocument } from '../../support/json/document.ts';
import { distinct } from '../../support/lists.ts';
import { nearMiss } from '../choose.ts';
import { onlyComplains, phraseOf } from '../expectations.ts';
import { allToStub } from '../programs.ts';
import { ELSEWHERE } from '../verify.ts';

const MOST_WRITES = 3;
const MOST_PATHS = 24;

/** What a hook does today, as cases for the settings: each decision, a near miss beside it, and any other way to behave. */
export async function settingsCasesOf(campaign: Campaign): Promise<WrittenCase[]> {
  const { decisions, paths, everyday } = poolOf(
    campaign,
    (run) => !run.verdict.error && !onlyComplains(run) && run.input.transcript !== 'long',
  );
  const casesOf = async (runs: RunResult[]): Promise<WrittenCase[]> =>
    distinct((await Promise.all(runs.map((run) => caseOf(run, campaign)))).flatMap((one) => one ?? []));
  const missOf = (run: RunResult): RunResult | undefined => nearMiss(run, [...paths, ...everyday]);
  const pairs = await casesOf(decisions.flatMap((run) => [run, missOf(run) ?? []].flat()));
  const behaviourOf = ({ expect, says, calls, writes }: WrittenCase): string =>
    JSON.stringify([expect, says, calls, writes]);
  const others = distinct(await casesOf(paths.slice(0, MOST_PATHS)), behaviourOf);
  const chosen = [...pairs, ...others.filter((one) => !pairs.map(behaviourOf).includes(behaviourOf(one)))];
  const held = await Promise.all(chosen.map((one) => holds(one, campaign)));
  return chosen.filter((_, index) => held[index]);
}

/** A hook that does nothing would fail it. */
export function showsAction({ expect, says, calls = {}, writes = {} }: WrittenCase): boolean {
  return (
    expect !== 'proceed' || says !== undefined || Object.values({ ...calls, ...writes }).some((text) => text !== false)
  );
}

/** Whether the settings send this input already. */
export function isKnown(written: WrittenCase, campaign: Campaign): boolean {
  const inputOf = (given: Case): Input | undefined => caseInputs(given, campaign.event, campaign.tools)[0];
  const input = inputOf(resolved(written, campaign));
  return campaign.setup.settings.cases.some((given) => isDeepStrictEqual(inputOf(given), input));
}

/** Stubs take the place of the programs that the hook starts, so that the case holds on any machine. */
async function caseOf({ input: given }: RunResult, campaign: Campaign): Promise<WrittenCase | undefined> {
  const input = usesGit(campaign) ? { ...given, scene: { branch: 'main', ...given.scene } } : given;
  const programs = allToStub(campaign);
  const run = await campaign.try(withCallsNoted(input, programs), { cold: true });
  if (run.verdict.error) return undefined;
  const { effect } = run.verdict;
  const files = sideEffectsOf(run).filter(({ kind }) => kind === 'writes' && effect === 'proceed');
  return withoutEmpty({
    event: siblingsOf(campaign).some(({ event }) => event !== input.event) ? input.event : undefined,
    ...fieldsOf(input, campaign),
    scene: sceneOf(input),
    expect: effect,
    says: (effect === 'proceed' && phraseOf(campaign, run)) || undefined,
    calls: Object.fromEntries(programs.map((name) => [name, fixedWords(callsOf(run.execution.written, name))])),
    writes: Object.fromEntries(files.slice(0, MOST_WRITES).map(({ name }) => [withShortPaths(name), ''])),
  }) as WrittenCase;
}

/** The short form, where it stands for the same input. */
function fieldsOf(input: Input, campaign: Campaign): Partial<WrittenCase> {
  const subject = subjectOf(input);
  const tool = input.fields.tool_name;
  const [same] = subject ? caseInputs({ subject, tool, fields: {} }, input.event, campaign.tools) : [];
  const hasForm = subject && /^(command|path|prompt)$/.test(subject.kind) && !subject.text.includes('/../');
  if (!hasForm || !isDeepStrictEqual(same?.fields, input.fields)) return { input: input.fields };
  const text = subject.kind === 'path' ? withShortPaths(projectRelative(subject.text)) : subject.text;
  return { [subject.kind]: text, tool: tool === 'Bash' ? undefined : tool };
}

/** `calls` brings the stubs that pass. */
function sceneOf({ scene: { programs = {}, files = {}, ...rest } = {}, transcript, before }: Input): object {
  return withoutEmpty({
    ...rest,
    files: mapKeys(files, (_, path) => withShortPaths(path)),
    programs: pickBy(programs, ({ exit, output }) => exit !== 0 || output !== ''),
    transcript,
    before,
  });
}

/** The arguments of the first call, up to one that may differ from run to run. */
function fixedWords(calls: string | undefined): string | false {
  if (calls === undefined) return false;
  return takeWhile(calls.split('\n')[0]?.split(' ') ?? [], (word) => /^[a-z:=-]+$/i.test(word)).join(' ');
}

async function holds(written: WrittenCase, campaign: Campaign): Promise<boolean> {
  if (!v.is(settingsSchema(), { hooks: { any: { cases: [written] } } })) return false;
  const given = resolved(written, campaign);
  const fails = async (scene: Scene): Promise<boolean> =>
    (await judgeCase({ ...given, scene: { ...scene, ...given.scene } }, campaign)).length > 0;
  return !(await fails({})) && !(await fails(ELSEWHERE));
}

function resolved(written: WrittenCase, { project }: Campaign): Case {
  return resolveHook('', { cases: [written] }, parseDocument('{}', ''), project.root).cases[0] as Case;
}

function withoutEmpty(object: Record<string, unknown>): object {
  return pickBy(object, (value) => value !== undefined && JSON.stringify(value) !== '{}');
}
