import { isDeepStrictEqual } from 'node:util';
import { sortBy, sumBy } from 'es-toolkit';
import { answerKey } from '../exec/reading/answer.ts';
import type { RunResult } from '../exec/types.ts';
import { projectRelative, withShortPaths } from '../inputs/paths.ts';
import { subjectsOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { placeOfSpot } from '../source/spots.ts';
import { withoutEnd } from '../support/text/shorten.ts';
import { ACTIONS, type Action, type Answer, actionIn, actionOf, jointVerdict } from './answers.ts';
import { withoutSecrets, withoutSecretsOf } from './secrets.ts';
import type { HistoryDecision, ListedCall, NotJudged } from './types.ts';

const LONGEST_TEXT = 400;
/** Secrets are looked for before a text is cut to its length, since half of one would not be known. */
const LONGEST_SEARCHED = 4000;

/** Something that a call counts towards, each time it was made. */
export interface Counter {
  count: number;
  time?: string;
}

type Group = Omit<HistoryDecision, 'count' | 'calls'> & { calls: Map<string, ListedCall> };
type Answered = Answer & { result: RunResult };

/** Sorts calls by decision. Of a call it keeps one short line, and of one that passes nothing. */
export class Tally {
  readonly judged: Counter = { count: 0 };
  readonly #groups = new Map<string, Group>();
  readonly #notJudged = new Map<string, NotJudged>();

  /** With `old`, the answers of a commit's guards, only a difference is listed. */
  countersFor(input: Input, answers: Answer[], old?: Answer[]): Counter[] {
    const gaps = new Map([...(old ?? []), ...answers].flatMap(({ hook, why }) => (why ? [[hook.id, why]] : [])));
    // A guard that is silent on one side for want of a run must not look like a change.
    const counts = (answer: Answer): answer is Answered => !gaps.has(answer.hook.id);
    const [now, then] = [answers.filter(counts), old?.filter(counts)];
    const groups = then ? this.#changeBetween(then, now) : now.flatMap((answer) => this.#decisionIn(answer));
    return [
      ...(now.length > 0 || then?.length ? [this.judged] : []),
      ...groups.map(({ calls }) => listed(calls, input)),
      ...Array.from(gaps, ([hook, why]) => entryIn(this.#notJudged, `${hook} ${why}`, () => ({ hook, why, count: 0 }))),
    ];
  }

  get decisions(): HistoryDecision[] {
    const all = Array.from(this.#groups.values(), (group) => {
      const calls = sortBy([...group.calls.values()], [({ count }) => -count, 'text']);
      return { ...group, count: sumBy(calls, ({ count }) => count), calls };
    });
    return sortBy(all, [({ action }) => ACTIONS.indexOf(action), 'hook', ({ count }) => -count]);
  }

  get notJudged(): NotJudged[] {
    return Array.from(this.#notJudged.values(), ({ hook, why, count }) => ({ hook, why, count }));
  }

  #decisionIn(answer: Answered): Group[] {
    const action = actionIn(answer.result);
    return action === 'passes' ? [] : [this.#groupOf(answer, action)];
  }

  #changeBetween(old: Answered[], now: Answered[]): Group[] {
    const [before, after] = [jointVerdict(old), jointVerdict(now)];
    const [was, action] = [actionOf(before), actionOf(after)];
    if (was === action && isDeepStrictEqual(before.updatedInput, after.updatedInput)) return [];
    const acting = (answers: Answered[], wanted: Action): Answered | undefined =>
      answers.find(({ result }) => wanted !== 'passes' && actionOf(result.verdict) === wanted);
    const cause = acting(now, action) ?? acting(old, was);
    return cause ? [this.#groupOf(cause, action, was)] : [];
  }

  #groupOf({ hook, result }: Answered, action: Action, was?: Action): Group {
    const { decision, verdict, input, execution } = result;
    const key = JSON.stringify([hook.id, action, was, decision?.key ?? answerKey(result)]);
    return entryIn(this.#groups, key, () => {
      const spot = decision?.test ?? decision?.message ?? decision?.exit;
      const { file, line } = spot ? placeOfSpot(spot) : { file: hook.script?.file, line: undefined };
      const words = execution.timedOut ? 'It runs out of time.' : (verdict.reason ?? verdict.error);
      const reason = words && shown(words, (text) => withoutSecretsOf(input.fields.tool_input, text));
      return { action, was, hook: hook.id, file, line, reason, calls: new Map() };
    });
  }
}

/** The text that is written to a file is never shown. */
function listed(calls: Map<string, ListedCall>, input: Input): ListedCall {
  const { tool_name: tool = '', tool_input } = input.fields;
  const subject = subjectsOf(input).find(({ kind }) => kind !== 'content');
  const plain = subject?.kind === 'path' ? projectRelative(subject.text) : subject?.text;
  const text = shown(plain ?? JSON.stringify(tool_input), withoutSecrets);
  return entryIn(calls, `${tool} ${text}`, () => ({ tool, text, count: 0 }));
}

function shown(text: string, hide: (text: string) => string): string {
  const safe = hide(withShortPaths(text.slice(0, LONGEST_SEARCHED)));
  // A slice would keep all of a large text in memory.
  return structuredClone(withoutEnd(safe, LONGEST_TEXT));
}

function entryIn<T>(map: Map<string, T>, key: string, make: () => T): T {
  const entry = map.get(key) ?? make();
  map.set(key, entry);
  return entry;
}
