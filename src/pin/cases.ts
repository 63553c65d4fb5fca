import type { Hook } from '../discover/types.ts';
import type { RunResult } from '../exec/types.ts';
import { sideEffectsOf, withWildcards } from '../mutate/behaviour.ts';
import type { Campaign } from '../search/campaign.ts';
import { distinct } from '../support/lists.ts';
import { fewestFields, neededFields } from './payloads.ts';
import { canBeContained, programsToStub } from './programs.ts';
import { impliedFiles, isTestsOwn, ownSetUp, put } from './set-up.ts';
import type { Case, Check, Expectation } from './types.ts';
import { glob, path, word } from './words.ts';

/** Nobody would read a longer row. */
const LONGEST_SET_UP = 1500;

/**
 * The ways to write an expectation as a case, the best first. A hook may not work outside its own project, and only a
 * run of the test shows that.
 */
export function casesFor(expectation: Expectation, hooks: Hook[], root: string): Case[] {
  const { campaign, run } = expectation;
  const cases = casesWithAllFields(expectation, hooks, root);
  const shorter = cases
    .slice(0, 1)
    .map((one) => ({ ...one, fields: fewestFields(one.fields, campaign.model.code, run) }));
  return distinct([...shorter, ...cases]);
}

function casesWithAllFields(expectation: Expectation, hooks: Hook[], root: string): Case[] {
  const { campaign, input, want, run } = expectation;
  const own = ownSetUp(expectation, hooks, root);
  if (!own || own.join().length > LONGEST_SET_UP || !canBeContained(run, campaign)) return [];
  const plain = { want, fields: neededFields(input, campaign.model.code) };
  const implied = impliedFiles(run);
  const setUp = [...Object.entries(implied).flatMap(([name, text]) => put(name, text)), ...own];
  const checked = expectation.checks.flatMap((check) => commandsFor(check, expectation, implied) ?? []);
  const checks = checked.map(({ check }) => check);
  const watched = [...setUp, ...checked.flatMap(({ before }) => before ?? [])];
  const inScene = (commands: string[], after: string[]): Case => ({
    ...plain,
    scene: { setUp: commands, checks: after },
  });
  // A file may be the work of a program that the test replaces. Then its call is what there is to check.
  const calls = programsToStub(run, campaign).map((name) => `called ${word(name)}`);
  const byCalls = checks.flatMap((check) => (check.startsWith('wrote ') && calls.length > 0 ? calls : check));
  const isolated = [[...checks, ...contentChecks(expectation, implied)], checks, distinct(byCalls)].map((after) =>
    inScene(watched, after),
  );
  if (own.length > 0) return distinct(isolated);

  // A case that is harmless today may write or reach out once the real project is in another state.
  if (checks.length === 0 && !campaign.results.some((one) => hasSideEffects(one, campaign)))
    return distinct([plain, ...isolated]);
  const writes = sideEffectsOf(run).some(({ kind }) => kind !== 'calls');
  const inProject = writes ? [] : [inScene(['here'], checks)];
  const isWorthItAlone = !callsOut(run, campaign) && (want !== 'pass' || checks.length === 0);
  return distinct([...isolated, ...inProject, ...(isWorthItAlone ? [plain] : [])]);
}

function hasSideEffects(run: RunResult, campaign: Campaign): boolean {
  return sideEffectsOf(run).length > 0 || callsOut(run, campaign);
}

function callsOut(run: RunResult, campaign: Campaign): boolean {
  return programsToStub(run, campaign).length > 0;
}

/** The command that makes a check, and one that it needs before the hook runs. Undefined where a test cannot make it. */
function commandsFor(
  { kind, name, holds }: Check,
  { input, run }: Expectation,
  implied: Record<string, string>,
): { check: string; before?: string } | undefined {
  const not = holds ? '' : '! ';
  if (/\p{C}/u.test(name)) return undefined;
  if (kind === 'says') return { check: `${not}said ${word(name)}` };
  if (kind === 'calls')
    return {
      check: `${not}called ${word(name)}`,
      before: input.before && `rm -f "$(command -v ${word(name)}).called"`,
    };
  // In /tmp, a wildcard would match the files of real sessions.
  const exact = run.execution.written.find((file) => withWildcards(file.path) === name)?.path;
  if (!isTestsOwn(exact ?? name)) return undefined;
  const file = name.startsWith('/') ? path(exact ?? name) : glob(name);
  if (kind === 'deletes') return { check: `[ ${holds ? '! ' : ''}-e ${file} ]` };
  const given = Object.keys({ ...implied, ...input.scene?.files, ...input.scene?.staged }).map(withWildcards);
  return { check: `${not}wrote ${file}`, before: input.before || given.includes(name) ? `watch ${file}` : undefined };
}

/** Where the hook rewrites the file that a tool wrote, a line that only the new text has. */
function contentChecks({ run, checks }: Expectation, implied: Record<string, string>): string[] {
  return run.execution.written.flatMap(({ path: name, text = '' }) => {
    const before = implied[name]?.split('\n');
    const isChecked = checks.some((check) => check.holds && check.name === withWildcards(name));
    const isNew = (line: string): boolean =>
      /^[ -~]{1,80}$/.test(line) && /[a-z]/i.test(line) && !before?.includes(line);
    const line = before && isChecked && text.split('\n').find((one) => isNew(one) && !/\d{2}/.test(one));
    return line ? `grep -qxF -- ${word(line)} ${path(name)}` : [];
  });
}
