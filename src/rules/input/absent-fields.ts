import { sortBy, uniqBy } from 'es-toolkit';
import { hasChoked } from '../../exec/reading/words.ts';
import type { RunResult } from '../../exec/types.ts';
import { stage } from '../../inputs/payload/stage.ts';
import { suspectsIn } from '../../inputs/phantoms.ts';
import { neverSent, whereInstead } from '../../inputs/shapes.ts';
import { mainSlotOf, subjectsOf, withSubject } from '../../inputs/subjects.ts';
import { factsOf } from '../../protocol/events.ts';
import { isObject } from '../../protocol/shapes.ts';
import { TOOL_NAMES } from '../../protocol/tools.ts';
import type { JsonObject, Payload } from '../../protocol/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { lineKey } from '../../source/spots.ts';
import { textAt, withValueAt } from '../../support/json/values.ts';
import { samplesOf } from '../../support/patterns/samples.ts';
import { siblingsOf } from '../guard/siblings.ts';
import type { Diagnostic } from '../types.ts';
import { isIdle, isNewDecision, MOST_SUSPECTS, pursue, trace, whatItDoes } from './forged.ts';
import { misnamed } from './misnamed.ts';

const MOST_TRIES = 8;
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
      const severity = isIdle(campaign) && (await standsInTheWay(forge, result, campaign)) ? 'error' : 'warning';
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
    const twin = suspectsIn(campaign.model.code, campaign.event).find(({ name }) => name === keys.join('.'))?.real;
    if (!isOfTool(keys) && !twin && !isIdle(campaign)) continue;
    const found = await runWithField(campaign, result, keys, twin === mainSlotOf(result.payload));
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

/** A hook may be idle for another cause than the name. */
async function standsInTheWay(forge: Forge, { input, payload }: RunResult, campaign: Campaign): Promise<boolean> {
  if (runsNewLines(await trace(campaign, { ...input, forged: forge(payload) }), campaign)) return true;
  return (await pursue(campaign, input, (real) => forge(stage(real).payload))) !== undefined;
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
  isMisnamed: boolean,
): Promise<{ altered: RunResult; forge: Forge; real?: string } | undefined> {
  const having = (value: unknown): JsonObject => withValueAt({}, keys, value) as JsonObject;
  const runWith = (forge: Forge): Promise<RunResult> => trace(campaign, { ...base.input, forged: forge(base.payload) });
  // A hook that misnames it, or takes nothing from the real payload, wants the event's own text there, alone or in a list.
  const alike: Forge[] =
    isMisnamed || readsNothingReal(campaign)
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

function runsNewLines({ trace, execution }: RunResult, { results }: Campaign): boolean {
  const reached = new Set(results.flatMap((result) => result.trace?.lines.map(lineKey) ?? []));
  const isSound = execution.exitCode === 0 && execution.stderr === '' && trace?.errors.length === 0;
  return isSound && trace.lines.some((line) => !reached.has(lineKey(line)));
}

/** The runs that got furthest have met the conditions that stand before the one in question. */
function deepestFirst({ results }: Campaign): RunResult[] {
  const depth = ({ trace }: RunResult): number =>
    (trace?.lines.length ?? 0) + (trace?.comparisons.filter(({ result }) => result).length ?? 0);
  return results.filter(({ input, lack }) => !input.scene?.without && !lack).sort((a, b) => depth(b) - depth(a));
}
