import { uniqBy } from 'es-toolkit';
import { spotOfTest } from '../../exec/decision.ts';
import { isRefusal, passed } from '../../exec/reading/outcome.ts';
import type { Comparison } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import { projectRelative } from '../../inputs/paths.ts';
import { subjectsOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { toolFacts } from '../../protocol/tools.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { placeOfSpot } from '../../source/spots.ts';
import { matches } from '../../support/patterns/match.ts';
import { samplesOf } from '../../support/patterns/samples.ts';
import type { Diagnostic } from '../types.ts';
import { changesAnswer, isIdle, MOST_SUSPECTS, pursue, trace, whatItDoes } from './forged.ts';

// Decisions that only a tool's name or a path which the client never sends can reach.

const FROM_THE_ROOT = 'Make the path relative to CLAUDE_PROJECT_DIR first, or let the pattern start after any slash.';

/** A name that the hook waits for in `tool_name`, and that no tool has. */
export async function* absentTools(campaign: Campaign): AsyncIterable<Diagnostic> {
  const turnedAway = uniqBy(campaign.results, ({ payload }) => payload.tool_name).flatMap((result) => {
    const tool = result.payload.tool_name;
    const tests = result.trace?.comparisons.filter(({ subject }) => tool && subject === tool) ?? [];
    if (!tool || tests.some(({ pattern, result: holds }) => holds || matches(pattern, tool))) return [];
    // Other agents call their tools `run_bash` and the like. Beside a real name, such a one is only for them.
    const foreign = tests.map(({ written }) => written);
    const isForeign = foreign.every((one) => /^(?!mcp_)[a-z]+(_[a-z]+)+$/.test(one)) && campaign.tools.length <= 2;
    const names = [...(toolFacts(tool).aliases ?? []), tool.toLowerCase(), ...(isForeign ? foreign : [])];
    const name = names.find((one) => tests.some(({ pattern }) => matches(pattern, one)));
    return name ? { result, tool, name } : [];
  });
  for (const { result, tool, name } of turnedAway.slice(0, MOST_SUSPECTS)) {
    const found = await pursue(campaign, result.input, () => ({ tool_name: name }));
    if (!found) continue;
    yield {
      cause: `tool_name ${name}`,
      message: `The hook waits for the tool name ${name}, but the payload says ${tool}. So it never gets to ${whatItDoes(found.altered)}.`,
      fix: `Compare tool_name with "${tool}".`,
      names: new RegExp(`\\b${name}\\b`),
      forge: ({ tool_name }) => (tool_name === tool ? { tool_name: name } : {}),
      result,
      input: found.real,
    };
  }
}

/** A test that only a path from the project's root can meet. */
export async function* relativePaths(campaign: Campaign): AsyncIterable<Diagnostic> {
  for (const { start, test } of relativeTests(campaign.results)) {
    const holdsIn = ({ trace }: RunResult): boolean =>
      trace?.comparisons.some(({ pattern, result }) => result && pattern === test.pattern) ?? false;
    const found = await pursue(
      campaign,
      start,
      (input) => ({ tool_input: { file_path: relativePathOf(input) } }),
      holdsIn,
    );
    const spot = spotOfTest(test, campaign.model);
    if (!found) continue;
    yield {
      cause: 'relative path',
      severity: isIdle(campaign) ? 'error' : 'warning',
      message: `file_path is always absolute, but only a relative one meets this test. So for ${relativePathOf(found.real)} the hook never gets to ${whatItDoes(found.altered)}.`,
      fix: FROM_THE_ROOT,
      place: spot && placeOfSpot(spot),
      forge: ({ tool_input: { file_path: path } = {} }) =>
        typeof path === 'string' ? { tool_input: { file_path: projectRelative(path) } } : {},
      input: found.real,
    };
    return;
  }
}

/** An exception to a refusal that only a path from the project's root gets. */
export async function* relativeExceptions(campaign: Campaign): AsyncIterable<Diagnostic> {
  for (const { start, test } of relativeTests(campaign.results.filter(({ verdict }) => isRefusal(verdict)))) {
    const path = relativePathOf(start);
    const withPath = (file_path: string): Promise<RunResult> =>
      trace(campaign, { ...start, forged: { tool_input: { file_path } } });
    const [real, relative] = await Promise.all([trace(campaign, start), withPath(path)]);
    if (!isRefusal(real.verdict) || !passed(relative) || !(await changesAnswer(campaign, relative, real))) continue;
    // Otherwise it is the refusal that misses a relative path.
    if (!isRefusal((await withPath(`elsewhere/${path}`)).verdict)) continue;
    const spot = spotOfTest(test, campaign.model);
    yield {
      cause: 'relative exception',
      severity: 'warning',
      message: `file_path is always absolute, but only a relative one gets this exception. So the hook refuses ${path}.`,
      fix: FROM_THE_ROOT,
      place: spot && placeOfSpot(spot),
      input: start,
    };
    return;
  }
}

/** Failed tests that a relative path would meet, each with a call on that file. */
function relativeTests(results: RunResult[]): { start: Input; test: Comparison }[] {
  const tests = results.flatMap((result) => {
    const path = result.payload.tool_input?.file_path;
    // The first part of an absolute path is a slash, or empty.
    const isOfPath = ({ subject }: Comparison): boolean => [path, '/', ''].includes(subject ?? '?');
    const failed = result.trace?.comparisons.filter((one) => path && isOfPath(one) && !one.result) ?? [];
    return failed.map((test) => ({ result, test }));
  });
  const suspects = uniqBy(tests, ({ test }) => test.pattern).flatMap(({ result, test }) => {
    const path = relativeSample(test);
    return path ? { start: withSubject(result.input, `${PROJECT}/${path}`, 'path'), test } : [];
  });
  return suspects.slice(0, MOST_SUSPECTS);
}

function relativePathOf(input: Input): string {
  return projectRelative(subjectsOf(input).find(({ kind }) => kind === 'path')?.text ?? '');
}

function relativeSample({ pattern, subject = '' }: Comparison): string | undefined {
  const samples = samplesOf(pattern).filter((sample) => /^\.?\w[\w./-]*$/.test(sample));
  if (subject.length <= 1) return samples.map((folder) => `${folder}/sample.txt`)[0];
  return samples
    .map((sample) => sample.replace(/\/$/, '/sample.txt'))
    .find((one) => /[./]/.test(one) && matches(pattern, one) && !matches(pattern, `${PROJECT}/${one}`));
}
