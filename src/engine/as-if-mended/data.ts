import { needsBash } from '../../exec/trace/under-bash.ts';
import { mirrored, type Phantom, suspectsIn } from '../../inputs/phantoms.ts';
import { mainSlotOf } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import type { Payload } from '../../protocol/types.ts';
import type { Finding } from '../../result/types.ts';
import type { Diagnostic } from '../../rules/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { overlay } from '../../support/json/values.ts';
import { type AssumedMend, mendOf } from './mend.ts';

const PHANTOM = 'input/phantom';
const ARGUMENT = 'HOOK_ARGUMENT';
const GARBLED = /^echo$|parse error|control character/i;

/** For a hook that looks for the event's data where it is not, opens stdin by name or garbles it. It finds the data there. */
export function withItsData(campaign: Campaign, faults: Finding[], diagnostics: Diagnostic[]): AssumedMend | undefined {
  const { hook, model, event, control, decisions } = campaign;
  const { wiring } = hook;
  if (!wiring || !control) return undefined;
  const streams = faults.filter(({ rule, cause }) => rule === 'input/crash' && cause === 'streams');
  if (streams.length > 0) return { ...mendOf(hook, 'input/crash', streams), pipes: true };
  // The echo of sh breaks any JSON that has a new line in a string.
  const inBash = { ...wiring, asBash: wiring.asBash || needsBash(hook, model) };
  const garbled = faults.filter(({ rule, cause }) => rule === 'input/crash' && GARBLED.test(cause));
  if (inBash.asBash && garbled.length > 0 && !decisions.size)
    return mendOf({ ...hook, wiring: inBash }, 'input/crash', garbled);

  const phantoms = faults.filter(
    ({ rule, severity, cause }) =>
      rule === PHANTOM && (severity === 'error' || cause === 'argument' || !decisions.size),
  );
  const causes = phantoms.map(({ cause }) => cause);
  const suspects = suspectsIn(model.code, event).filter(({ name }) => causes.includes(name));
  const forgers = diagnostics.flatMap(({ cause, forge }) => (forge && causes.includes(cause) ? forge : []));
  const takesArgument = causes.includes('argument');
  if (suspects.length + forgers.length === 0 && !takesArgument) return undefined;

  const change = (input: Input, payload: Payload): Input => {
    const argument = takesArgument ? [argumentFor(payload, model.code)] : [];
    const forged = [...forgers.map((forge) => forge(payload)), input.forged ?? {}].reduce(overlay);
    return { ...mirrored(input, payload, [...suspects, ...argument], false), forged };
  };
  const handler = { ...wiring.handler, command: `${wiring.handler.command} "$${ARGUMENT}"` };
  const rewired = { ...hook, wiring: takesArgument ? { ...inBash, handler, checkout: undefined } : inBash };
  return { ...mendOf(rewired, PHANTOM, phantoms), change };
}

/** What a script looks for in its argument shows how much of the payload it expects there. */
function argumentFor(payload: Payload, code: string): Phantom {
  const whole = /JSON\.parse|json\.loads|\bjq\b/.test(code) ? '' : mainSlotOf(payload);
  const part = payload.tool_input && /[."'](file_path|command)\b/.test(code) ? 'tool_input' : whole;
  return { name: ARGUMENT, kind: 'variable', real: code.includes('tool_input') ? '' : part };
}
