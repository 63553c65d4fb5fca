import { median } from 'es-toolkit';
import type { Hook, Script } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import { splitScope } from '../engine/scope/nested.ts';
import { findScope } from '../engine/scope/scope.ts';
import { QUICK_SEED, type Session, withSession } from '../engine/session.ts';
import { hasPassed } from '../exec/selftest/run.ts';
import type { Input } from '../inputs/types.ts';
import type { Execution } from '../sandbox/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { SETTINGS_FILE } from '../store/settings.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import { distinct } from '../support/lists.ts';
import { UserError } from '../support/user-error.ts';
import { chooseCases } from './choose.ts';
import { expectationOf } from './finding.ts';
import { campaignsOf, type Job, NoTest, prepareJob, whyUndecided } from './job.ts';
import { isShared, pinInSettings } from './settings/pin.ts';
import type { Row } from './target.ts';
import type { Expectation, Pinned } from './types.ts';
import { assertPasses, assertSameBehaviour, passingRows } from './verify.ts';

const MOST_SHOWN = 3;

/** A script's test, while it is worked out. */
interface Draft extends Pick<Pinned, 'source' | 'leftOut' | 'failing'> {
  added: Row[];
}

/**
 * Works out a test, or more cases, for the one script that `options` select, or else for their command strings.
 * It writes nothing.
 */
export async function pin(options: CheckOptions, finding?: StoredFinding): Promise<Pinned> {
  const scope = findScope(options);
  const { root } = scope.project;
  const inline = scope.chosen.filter(({ script, wiring }) => !script && wiring?.handler.type === 'command');
  const script = inline.length > 0 && !finding ? undefined : onlyScript(scope.chosen);
  const hooks = script ? scope.chosen : inline;
  const [nested] = splitScope({ ...scope, listed: hooks, chosen: hooks }, options).nested;
  const fitSettings = !finding && !nested && hooks.every((hook) => isShared(hook, root));
  const name = script?.file ?? String(hooks[0]?.wiring?.in.file);
  if (!script && !fitSettings) {
    const way = nested
      ? `Run pin in ${nested.folder}, which has settings of its own`
      : 'Move the command into a script';
    throw new UserError(`The hooks of ${name} cannot have cases in ${SETTINGS_FILE}. ${way}.`);
  }

  return withSession(scope, { seed: QUICK_SEED, ...options }, async (session) => {
    const campaigns = await campaignsOf(session, hooks, name);
    const pinned = script ? await pinInScript(session, script, campaigns, finding).catch(noTestOrThrow) : undefined;
    if (pinned && !(pinned instanceof NoTest)) return pinned;
    const inSettings = fitSettings ? await pinInSettings(campaigns, root) : undefined;
    if (!inSettings) throw pinned ?? new NoTest(name, whyUndecided(campaigns));
    const notes = pinned ? pinned.message.split('\n', 1) : notesOnOthers(scope.chosen, campaigns);
    return { ...inSettings, notes: [...notes, ...inSettings.notes] };
  });
}

/** On the command hooks of a wiring file that have had no turn. */
function notesOnOthers(hooks: Hook[], campaigns: Campaign[]): string[] {
  const others = hooks.filter(
    ({ id, wiring }) => wiring?.handler.type === 'command' && !campaigns.some(({ hook }) => hook.id === id),
  );
  const notes = others.map(({ id, script }) =>
    script ? `${script.file} is a script: pin it by its own name.` : `${id} gets no cases: it cannot be run here.`,
  );
  return distinct(notes);
}

function onlyScript(hooks: Hook[]): Script {
  const [script, ...others] = distinct(
    hooks.map((hook) => hook.script),
    (one) => one?.path,
  );
  if (script && others.length === 0) return script;
  const names = [script, ...others].flatMap((one) => one?.file ?? []);
  throw new UserError(`Name one hook script${names.length > 0 ? `, such as ${names[0]}` : ': this hook has none'}.`);
}

function noTestOrThrow(error: unknown): NoTest {
  if (error instanceof NoTest) return error;
  throw error;
}

async function pinInScript(
  session: Session,
  script: Script,
  campaigns: Campaign[],
  finding?: StoredFinding,
): Promise<Pinned> {
  const job = await prepareJob(session, script, campaigns, finding?.input?.event);
  const draft = finding ? await withFinding(job, finding) : await withTodaysCases(job);
  await assertSameBehaviour(job, draft.source);
  const added = distinct(draft.added.map(({ testCase }) => testCase)).length;
  return { ...draft, path: script.path, file: script.file, before: script.source, added, notes: [] };
}

async function withTodaysCases(job: Job, wrong?: Input): Promise<Draft> {
  const { target } = job;
  const clean = await assertPasses(job, []);
  const chosen = await chooseCases(job, clean, wrong);
  const fitting = chosen.filter((one) => job.rowsFor(one).length > 0).slice(0, roomFor(job, clean));
  const added = await passingRows(job, fitting);
  if (target.kind === 'new' && !added.some(showsAction)) throw await whyNoTest(job, fitting);
  const leftOut = chosen.filter((one) => !added.some(({ expectation }) => expectation === one));
  return { source: target.sourceWith(added), added, leftOut };
}

async function whyNoTest({ runner, target, rowsFor, timeoutMs }: Job, expectations: Expectation[]): Promise<NoTest> {
  const { path, file } = runner.script;
  const tried = expectations.flatMap((one) => rowsFor(one).slice(0, 1)).filter(showsAction);
  const { stdout } = await runner.selftest({ [path]: target.sourceWith(tried.slice(0, MOST_SHOWN)) }, timeoutMs);
  const why = 'what it does under its wiring does not show when a test starts it, so the test could not fail';
  return new NoTest(file, why, stdout.match(/^FAIL.*/gm) ?? []);
}

/** A hook that does nothing would fail it. */
function showsAction({ testCase: { want, scene } }: Row): boolean {
  return want !== 'pass' || (scene?.checks.some((check) => !check.startsWith('! ')) ?? false);
}

/** How many more cases keep the test within half of its time limit. */
function roomFor({ campaigns, timeoutMs }: Job, clean: Execution): number {
  const times = campaigns.flatMap(({ results }) =>
    results.filter(({ fired }) => fired).map(({ execution }) => execution.ms),
  );
  return Math.max(0, Math.floor((timeoutMs / 2 - clean.ms) / (median(times) || 1)));
}

/** A hook that has a test gets just this case, so that several findings can be added before it is mended. */
async function withFinding(job: Job, finding: StoredFinding): Promise<Draft> {
  const { runner, target, timeoutMs } = job;
  const { script } = runner;
  const { holds, ...expectation } = await expectationOf(finding, job);
  const before = target.kind === 'new' ? await withTodaysCases(job, expectation.input) : undefined;
  const pinned = before ?? { source: target.sourceWith([]), added: [], leftOut: [] };
  const [row] = job.rowsFor(expectation);
  const without = { ...pinned, leftOut: [...pinned.leftOut, expectation] };
  if (!row) return without;
  const added = [...pinned.added, row];
  const source = target.sourceWith(added);
  if (source === pinned.source) return pinned;

  const passes = async (text: string): Promise<boolean> =>
    hasPassed(await runner.selftest({ [script.path]: text }, timeoutMs));
  const isAsMeant = (await passes(source)) === (holds && (await passes(pinned.source)));
  return isAsMeant ? { ...pinned, source, added, failing: holds ? undefined : expectation } : without;
}
