import { sortBy, uniqBy } from 'es-toolkit';
import { spotOfTest } from '../../exec/decision.ts';
import { sameAnswer } from '../../exec/reading/answer.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import { hasChoked } from '../../exec/reading/words.ts';
import type { Comparison } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import { projectRelative } from '../../inputs/paths.ts';
import { neverSent, whereInstead } from '../../inputs/shapes.ts';
import { mainSlotOf, subjectsOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { isObject } from '../../protocol/shapes.ts';
import { TOOL_NAMES, toolFacts } from '../../protocol/tools.ts';
import type { JsonObject, Payload } from '../../protocol/types.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { comparisonGoals } from '../../search/goals.ts';
import { lineKey, placeOfSpot } from '../../source/spots.ts';
import { textAt, withValueAt } from '../../support/json/values.ts';
import { matches } from '../../support/patterns/match.ts';
import { samplesOf } from '../../support/patterns/samples.ts';
import { siblingsOf } from '../guard/siblings.ts';
import type { Diagnostic } from '../types.ts';
import { misnamed } from './misnamed.ts';

// Decisions that only a payload which the client never sends can reach.

const MOST_SUSPECTS = 5;
const MOST_TRIES = 8;
const MOST_STEPS = 14;
const MARK = 'some-value';

type Forge = NonNullable<Diagnostic['forge']>;

/** A field that the hook asks for and that never comes. `known` are those that have been reported. */
export async function* absentFields(campaign: Campaign, known: string[]): AsyncIterable<Diagnostic> {
  const senders = [campaign, ...siblingsOf(campaign).map(({ event }) => ({ event, tools: TOOL_NAMES }))];
  const asked = deepestFirst(campaign)
    .flatMap((result) =>
      (result.trace?.reads ?? []).flatMap((read) =>
        read.kind === 'field' && read.name === 'payload' ? { result, keys: read.keys } : [],
      ),
    )
    .filter(({ result, keys }) => !isExitCode(keys) || result.payload.tool_name === 'Bash');
  const suspects = uniqBy(asked, ({ keys }) => keys.join('.'))
    .filter(({ keys }) => !known.includes(keys.join('.')) && !known.includes(keys[0] ?? ''))
    .filter(({ keys }) => isExitCode(keys) || senders.every(({ event, tools }) => neverSent(keys, event, tools)));
  for (const { result, keys } of sortBy(suspects, [({ keys }) => Number(!isOfTool(keys))]).slice(
    0,
    2 * MOST_SUSPECTS,
  )) {
    const real = await realNameOf(keys, result, campaign);
    if (real) {
      const forge: Forge = (payload) => ({ [keys.join('.')]: payload[real] });
      const severity = isIdle(campaign) ? 'error' : 'warning';
      yield {
        ...misnamed({ name: keys.join('.'), kind: 'field', real }),
        severity,
        result,
        input: result.input,
        forge,
      };
      return;
    }
    // A hook that works may serve other agents too, whose payloads differ at the top.
    if (!isOfTool(keys) && !isIdle(campaign)) continue;
    const found = await runWithField(campaign, result, keys);
    if (!found) continue;
    const { altered, forge } = found;
    const path = keys.join('.');
    yield {
      cause: path,
      severity: isIdle(campaign) ? 'error' : 'warning',
      message: `The payload never has .${path}${keys.length > 1 ? ` for ${result.payload.tool_name ?? campaign.event}` : ''}, and only with it does the hook get to ${whatItDoes(altered)}.`,
      fix: found.real ? `Read .${found.real}.` : whereInstead(keys, result.payload),
      names: keys.at(-1),
      forge,
      result,
      input: result.input,
    };
    // Its other names for the same data have the same mend.
    return;
  }
}

/** It is meant for Bash, whatever else is wired. No real field stands for it, so even a logger's code for it is dead. */
function isExitCode(keys: string[]): boolean {
  return /^tool_response\.(exit|return)_?code$/i.test(keys.join('.'));
}

function isOfTool([top = '']: string[]): boolean {
  return /^tool_(input|response)$/.test(top);
}

/** The object that the hook never names, and whose fields it reads once that object comes under `key`. */
async function realNameOf(
  [key = '', inner]: string[],
  base: RunResult,
  campaign: Campaign,
): Promise<string | undefined> {
  const isUnread = (name: string): boolean => isObject(base.payload[name]) && !campaign.model.code.includes(name);
  for (const name of inner === undefined ? ['tool_input', 'tool_response'].filter(isUnread) : []) {
    const value = base.payload[name] as JsonObject;
    const { reads = [] } = (await trace(campaign, { ...base.input, forged: { [key]: value } })).trace ?? {};
    const readsIt = reads.some(
      (read) => read.kind === 'field' && read.keys[0] === key && (read.keys[1] ?? '') in value,
    );
    if (readsIt) return name;
  }
  return undefined;
}

async function runWithField(
  campaign: Campaign,
  base: RunResult,
  keys: string[],
): Promise<{ altered: RunResult; forge: Forge; real?: string } | undefined> {
  const having = (value: unknown): JsonObject => withValueAt({}, keys, value) as JsonObject;
  const runWith = (forge: Forge): Promise<RunResult> => trace(campaign, { ...base.input, forged: forge(base.payload) });
  // A hook that takes nothing from the real payload wants the event's own text there, alone or in a list.
  const alike: Forge[] = readsNothingReal(campaign)
    ? [(payload) => having([textOf(payload)]), (payload) => having(textOf(payload))]
    : [];
  const isPlural = keys.at(-1)?.endsWith('s');
  for (const forge of isPlural ? alike : alike.toReversed()) {
    const altered = await runWith(forge);
    const isTested = altered.trace?.comparisons.some(({ subject }) => subject && subject === textOf(base.payload));
    if (!hasChoked(altered) && (isTested || runsNewLines(altered, campaign)))
      return { altered, forge, real: mainSlotOf(base.payload) };
  }

  const marked = await runWith(() => having(MARK));
  const wanted = (marked.trace?.comparisons ?? [])
    .filter(({ subject, result }) => subject?.includes(MARK) && !result)
    .flatMap(({ pattern }) => samplesOf(pattern).slice(0, 1));
  for (const value of [MARK, 1, false, ...wanted].slice(0, MOST_TRIES)) {
    const forge: Forge = (payload) => having((keys.length > 1 && payload[keys.at(-1) ?? '']) || value);
    const altered = value === MARK ? marked : await runWith(() => having(value));
    if (isExitCode(keys) && runsNewLines(altered, campaign)) return { altered, forge };
    if (!(await isNewDecision(campaign, altered, base))) continue;
    // Where the real field does the same with that text, the other is only a fallback.
    const real = subjectsOf({ ...base.input, fields: base.payload }).map(({ kind }) =>
      withSubject(base.input, String(value), kind),
    );
    const others = await Promise.all(real.map((input) => trace(campaign, input)));
    if (!others.some(({ decision }) => decision?.key === altered.decision?.key)) return { altered, forge };
  }
  return undefined;
}

function textOf(payload: Payload): string | undefined {
  return textAt(payload, mainSlotOf(payload));
}

/** It never acts on a tool's call, and of all that tells one call from another it reads nothing. */
function readsNothingReal(campaign: Campaign): boolean {
  return (
    isIdle(campaign) &&
    factsOf(campaign.event).hasTool === true &&
    !/tool_(input|response)|transcript_path/.test(campaign.model.code)
  );
}

/** A name that the hook waits for in `tool_name`, and that no tool has. */
export async function* absentTools(campaign: Campaign): AsyncIterable<Diagnostic> {
  const turnedAway = uniqBy(campaign.results, ({ payload }) => payload.tool_name).flatMap((result) => {
    const tool = result.payload.tool_name;
    const tests = result.trace?.comparisons.filter(({ subject }) => tool && subject === tool) ?? [];
    if (!tool || tests.some(({ pattern, result: holds }) => holds || matches(pattern, tool))) return [];
    const names = [...(toolFacts(tool).aliases ?? []), tool.toLowerCase()];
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
  const tests = campaign.results.flatMap((result) => {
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
  for (const { start, test } of suspects.slice(0, MOST_SUSPECTS)) {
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
      fix: 'Make the path relative to CLAUDE_PROJECT_DIR first, or let the pattern start after any slash.',
      place: spot && placeOfSpot(spot),
      forge: ({ tool_input: { file_path: path } = {} }) =>
        typeof path === 'string' ? { tool_input: { file_path: projectRelative(path) } } : {},
      input: found.real,
    };
    return;
  }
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

/** A short search with each payload forged, for a decision that its real twin does not reach. */
async function pursue(
  campaign: Campaign,
  start: Input,
  forge: (input: Input) => JsonObject,
  isOnTrack: (result: RunResult) => boolean = () => true,
): Promise<{ altered: RunResult; real: Input } | undefined> {
  const queue = [start];
  const seen = new Set<string>();
  for (let tries = 0; tries < MOST_STEPS && queue.length > 0; tries++) {
    const real = { ...(queue.shift() as Input), forged: undefined };
    const altered = await trace(campaign, { ...real, forged: forge(real) });
    if (!isOnTrack(altered)) continue;
    const twin = altered.decision && (await trace(campaign, real));
    if (twin && !isRefusal(twin.verdict) && (await isNewDecision(campaign, altered, twin))) return { altered, real };
    const failed = (altered.trace?.comparisons ?? []).filter(
      ({ result, subject }) => !result && subject !== altered.payload.tool_name,
    );
    const goals = comparisonGoals(altered, failed, campaign).filter(({ key }) => !seen.has(key) && seen.add(key));
    // The last test to fail is the one that stood in the way.
    queue.unshift(...goals.toReversed().flatMap((goal) => goal.inputs().slice(0, 1)));
  }
  return undefined;
}

function runsNewLines({ trace, execution }: RunResult, { results }: Campaign): boolean {
  const reached = new Set(results.flatMap((result) => result.trace?.lines.map(lineKey) ?? []));
  const isSound = execution.exitCode === 0 && execution.stderr === '' && trace?.errors.length === 0;
  return isSound && trace.lines.some((line) => !reached.has(lineKey(line)));
}

/** A run that no other rule is shown. */
function trace(campaign: Campaign, input: Input): Promise<RunResult> {
  return campaign.try(input, { trace: true, force: true });
}

/** The forged payload makes the hook do what no real one has, in a cold run too. */
async function isNewDecision(campaign: Campaign, forged: RunResult, real: RunResult): Promise<boolean> {
  const { decision } = forged;
  if (!decision || decision.key === real.decision?.key || campaign.decisions.has(decision.key)) return false;
  if (hasChoked(forged) || (forged.trace?.errors.length ?? 0) > (real.trace?.errors.length ?? 0)) return false;
  const [one, other] = await campaign.tryAll([forged.input, real.input], { cold: true, force: true });
  // A program that a stub replaces leaves no mark on a cold run.
  return one !== undefined && sameAnswer(one, forged) && (decision.kind === 'starts' || !sameAnswer(one, other));
}

/** The runs that got furthest have met the conditions that stand before the one in question. */
function deepestFirst({ results }: Campaign): RunResult[] {
  const depth = ({ trace }: RunResult): number =>
    (trace?.lines.length ?? 0) + (trace?.comparisons.filter(({ result }) => result).length ?? 0);
  return results.filter(({ input, lack }) => !input.scene?.without && !lack).sort((a, b) => depth(b) - depth(a));
}

function isIdle({ decisions }: Campaign): boolean {
  return decisions.size === 0;
}

function whatItDoes({ decision }: RunResult): string {
  const words = {
    refuses: 'refuse',
    approves: 'approve',
    speaks: 'its message',
    writes: 'write what it has for that case',
    starts: 'start its program',
  };
  return decision ? words[decision.kind] : 'its work';
}
