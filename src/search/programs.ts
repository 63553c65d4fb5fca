import type { ProgramCall } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import { NETWORK_PROGRAMS } from '../sandbox/outward.ts';
import type { Scene } from '../sandbox/types.ts';
import { lineKey } from '../source/spots.ts';
import { distinct } from '../support/lists.ts';
import type { Campaign } from './campaign.ts';
import type { Goal } from './goals.ts';
import { supply, untilReadable } from './goals.ts';
import { inScene } from './slots.ts';
import { answersOf, failingOwnCheck, INTERPRETERS, otherAnswers, ownArgument, scenesFor } from './stubs.ts';

export function goalsOfCalls(result: RunResult, campaign: Campaign): Goal[] {
  const calls = result.trace?.programs ?? [];
  const wanted = distinct(
    calls.filter(({ asked, missing }) => asked && missing),
    ({ argv }) => argv[0],
  );
  // A hook may ask for all its tools before it looks at the answers.
  const withAll = (): Input[] => [
    wanted.flatMap((call) => scenesFor(call, result, campaign).slice(0, 1)).reduce(inScene, result.input),
  ];
  return [
    ...calls.flatMap((call) => programGoals(call, result, campaign)),
    ...(wanted.length > 1 ? [supply(`programs ${wanted.map(({ argv }) => argv[0])}`, withAll)] : []),
  ];
}

/** Each way in which a program may end, what it may answer, or its absence where the hook asks for it. */
export function programGoals(call: ProgramCall, result: RunResult, campaign: Campaign): Goal[] {
  const [name = ''] = call.argv;
  const { input } = result;
  // Once a missing Python is there, the same line may miss a module.
  const key = `program ${lineKey(call)} ${name} ${call.missing && name.includes('/')} ${ownArgument(call, result)}`;
  if (name === '>') return [];
  // A hook that finds a program and does nothing may be there to install it.
  const rank = result.decision || INTERPRETERS.test(name) ? 'spare' : 'sure';
  if (call.asked && !call.missing) return [supply(`${key} missing`, () => [inScene(input, { without: [name] })], rank)];
  const scenes = scenesFor(call, result, campaign);
  const inputs = (some: Scene[]) => (): Input[] => some.map((scene) => inScene(input, scene));
  if (scenes.length === 0)
    return call.asked
      ? []
      : [supply(`${key} other answer`, inputs([...otherAnswers(call), ...failingOwnCheck(call, campaign)]), 'spare')];
  const stub = scenes[0]?.programs?.[name];
  const answers = inputs(stub ? answersOf(name, stub.when) : []);
  // A program that reaches outward is there for its answer.
  const answered = NETWORK_PROGRAMS.includes(name) ? [untilReadable(`${key} answer`, result, answers)] : [];
  const isTested = result.trace?.comparisons.some((one) => lineKey(one) === lineKey(call) && !one.result);
  return [
    supply(key, inputs(scenes)),
    ...answered,
    supply(`${key} each answer`, answers, isTested ? 'blind' : 'spare'),
  ];
}
