import { projectRelative } from '../../inputs/paths.ts';
import { mirrored, type Phantom, suspectsIn } from '../../inputs/phantoms.ts';
import { slotsOf } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import type { JsonObject, Payload } from '../../protocol/types.ts';
import type { Finding } from '../../result/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { overlay, textAt } from '../../support/json/values.ts';
import { type Mend, mendOf } from './mend.ts';
import { toolsNamedIn } from './wiring.ts';

const PHANTOM = 'input/phantom';
const ARGUMENT = 'HOOK_ARGUMENT';

/** For a hook that looks for the event's data where it is not, or opens stdin by name. It finds the data there. */
export function withItsData(campaign: Campaign, faults: Finding[]): Mend | undefined {
  const { hook, model, event, control, decisions, stopped } = campaign;
  const { wiring } = hook;
  if (!wiring || !control || stopped) return undefined;
  const streams = faults.filter(({ rule, cause }) => rule === 'input/crash' && cause === 'streams');
  if (streams.length > 0) return { ...mendOf(hook, 'input/crash', streams), pipes: true };

  const phantoms = faults.filter(({ rule, severity }) => rule === PHANTOM && (severity === 'error' || !decisions.size));
  const causes = phantoms.map(({ cause }) => cause);
  const suspects = suspectsIn(model.code, event).filter(({ name }) => causes.includes(name));
  const misplaced = causes.flatMap((name) => misplacedField(name, campaign) ?? []);
  const takesArgument = causes.includes('argument');
  const [, oldName] = causes.map((cause) => cause.split(/^tool_name /)).find(({ length }) => length > 1) ?? [];
  const isRelative = causes.includes('relative path');
  if (suspects.length + misplaced.length === 0 && !takesArgument && !oldName && !isRelative) return undefined;

  const change = (input: Input, payload: Payload): Input => {
    const argument = takesArgument ? [argumentFor(payload, model.code)] : [];
    const path = textAt(payload, 'tool_input.file_path');
    const isOldName = oldName && toolsNamedIn(oldName).includes(payload.tool_name ?? '');
    const forged: JsonObject = {
      ...(isOldName && { tool_name: oldName }),
      ...(isRelative && path && { tool_input: { file_path: projectRelative(path) } }),
    };
    const fed = mirrored(input, payload, [...misplaced, ...suspects, ...argument], false);
    return { ...fed, forged: overlay(forged, input.forged ?? {}) as JsonObject };
  };
  const handler = { ...wiring.handler, command: `${wiring.handler.command} "$${ARGUMENT}"` };
  const rewired = takesArgument ? { ...hook, wiring: { ...wiring, handler, checkout: undefined } } : hook;
  return { ...mendOf(rewired, PHANTOM, phantoms), change };
}

/** What a script looks for in its argument shows how much of the payload it expects there. */
function argumentFor({ hook_event_name: event, tool_name: tool }: Payload, code: string): Phantom {
  const [subject = ''] = Object.values(slotsOf(event, tool));
  const part = /[."'](file_path|command)\b/.test(code) ? 'tool_input' : subject;
  return { name: ARGUMENT, kind: 'variable', real: code.includes('tool_input') ? '' : part };
}

/** The payload has the data at its top, or in an object of the tool's that the hook never names. */
function misplacedField(name: string, { results, control, model }: Campaign): Phantom | undefined {
  const isRead = results.some(({ trace }) =>
    trace?.reads.some((read) => read.kind === 'field' && read.keys.join('.') === name),
  );
  const others = name.includes('.')
    ? name.split('.').slice(-1)
    : ['tool_input', 'tool_response'].filter((one) => !model.code.includes(one));
  const real = others.find((one) => control?.payload[one] !== undefined);
  return isRead && real ? { name, kind: 'field', real } : undefined;
}
