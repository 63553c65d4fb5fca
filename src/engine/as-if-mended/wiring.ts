import type { Hook } from '../../discover/types.ts';
import { guessTools } from '../../exec/target.ts';
import { factsOf, isEventName } from '../../protocol/events.ts';
import { namesOf, RETIRED_TOOLS, TOOL_NAMES } from '../../protocol/tools.ts';
import { failsUnderSh } from '../../rules/portable/shell.ts';
import { deadCondition } from '../../rules/wiring/dead-condition.ts';
import { deadAlternatives } from '../../rules/wiring/dead-matcher.ts';
import { mendedScripts } from '../../rules/wiring/start-faults.ts';
import { withLaunches } from '../../sandbox/pool.ts';
import type { Sandbox } from '../../sandbox/types.ts';
import { distinct } from '../../support/lists.ts';
import { type AssumedMend, mendOf } from './mend.ts';

/** A script that lacks only its run bit, or has Windows line ends, is run as it will be once that is mended. */
export function withMendedScripts(sandbox: Sandbox, { wiring }: Hook): Sandbox {
  const files = wiring && mendedScripts(wiring);
  if (!files) return sandbox;
  return withLaunches(sandbox, ({ scene, ...launch }) => ({
    ...launch,
    scene: { ...scene, files: { ...files, ...scene?.files } },
  }));
}

export function inThisCheckout(hook: Hook): Hook {
  const { wiring } = hook;
  return wiring?.checkout ? { ...hook, wiring: { ...wiring, handler: wiring.checkout.handler } } : hook;
}

/** What the files alone show to be in the way. */
export function mendsOfWiring(hook: Hook): AssumedMend[] {
  const mends: AssumedMend[] = [];
  for (const mendFor of [withItsFile, withItsScript, withLiveWiring, underBash]) {
    const mend = mendFor(mends.at(-1)?.hook ?? inThisCheckout(hook));
    // The script itself is as it will be, so its crashes count too.
    if (mend) mends.push({ ...mend, judges: /^answer\/|^input\/(phantom|crash)/ });
  }
  return mends;
}

function withItsFile({ wiring, ...hook }: Hook): AssumedMend | undefined {
  return wiring?.isDropped && isEventName(wiring.event)
    ? mendOf({ ...hook, wiring: { ...wiring, inactive: undefined } }, 'wiring/invalid')
    : undefined;
}

function withItsScript({ wiring, ...hook }: Hook): AssumedMend | undefined {
  if (!wiring?.meant) return undefined;
  const { script, ...meant } = wiring.meant;
  const rewired = { ...wiring, missingScript: undefined, outsideScript: undefined, ...meant };
  return mendOf({ ...hook, script, wiring: rewired }, 'wiring/cannot-start');
}

/** For a matcher or an `if` that lets nothing in. The hook gets the tools that they name. */
function withLiveWiring(hook: Hook): AssumedMend | undefined {
  const { wiring } = hook;
  if (!wiring) return undefined;
  const { matcher = '', event, handler } = wiring;
  const alternatives = deadAlternatives(matcher, event);
  const isMatcherDead =
    alternatives.length > 0 && alternatives.every((one) => (factsOf(event).hasTool ? one?.certain : one));
  if (!isMatcherDead && !deadCondition(wiring)?.certain) return undefined;
  const named = toolsNamedIn(`${matcher} ${handler.if ?? ''}`);
  const tools = named.length > 0 ? named : guessTools(hook.script?.source ?? handler.command ?? '', []);
  const meant = factsOf(event).hasTool ? tools.join('|') : isMatcherDead ? undefined : matcher;
  const live = { ...wiring, matcher: meant, handler: { ...handler, if: undefined }, checkout: undefined };
  return mendOf({ ...hook, wiring: live }, 'wiring/never-fires');
}

function underBash(hook: Hook): AssumedMend | undefined {
  const { wiring } = hook;
  const fails = wiring && failsUnderSh(wiring);
  return fails ? mendOf({ ...hook, wiring: { ...wiring, asBash: true } }, 'portable/shell') : undefined;
}

function toolsNamedIn(text: string): string[] {
  const words = text.toLowerCase().split(/\W+/);
  const isNamed = (name: string): boolean => words.includes(name.toLowerCase());
  return distinct([
    ...TOOL_NAMES.filter((tool) => namesOf(tool).some(isNamed)),
    ...Object.entries(RETIRED_TOOLS).flatMap(([retired, tool]) => (isNamed(retired) ? tool : [])),
  ]);
}
