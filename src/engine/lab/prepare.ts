import type { Hook } from '../../discover/types.ts';
import { isCode, relatedFiles } from '../../discover/uses/related.ts';
import { whyNotContacted } from '../../exec/http.ts';
import { type Target, targetOf } from '../../exec/target.ts';
import type { SelftestRun } from '../../exec/types.ts';
import type { Input } from '../../inputs/types.ts';
import { CALLER_INPUT, factsOf, isEventName } from '../../protocol/events.ts';
import { mayTake } from '../../protocol/tools.ts';
import type { Session } from '../session.ts';
import { type Allowance, Budget } from './budget.ts';
import { HookLab } from './lab.ts';

/** A campaign for the hook, or why it gets no inputs. Only a script that nothing wires waits here for its self-test. */
export async function prepareLab(
  session: Session,
  hook: Hook,
  allowance: Allowance,
  tested: () => Promise<SelftestRun | undefined>,
): Promise<HookLab | string> {
  const reason = whyNotTried(hook, session);
  if (reason) return reason;
  const { script, wiring } = hook;
  const related = script ? relatedFiles(script, session.project).filter(isCode) : [];
  const command = [wiring?.handler.command ?? '', ...(wiring?.handler.args ?? [])].join(' ');
  const sources = [command, script?.source ?? '', ...related.map(({ source }) => source)];
  const target = wiring
    ? targetOf(hook, sources.join('\n'), [], session.options)
    : targetOf(hook, script?.source ?? '', (await tested())?.inputs ?? [], session.options);
  if (!target) return 'nothing wires it, and nothing in it shows an event: name one with --event';
  if (factsOf(target.event).hasTool && target.tools.length === 0) return 'no tool that we know reaches it';

  const selftest = async (): Promise<SelftestRun | undefined> => {
    const run = await tested();
    return run && { ...run, inputs: run.inputs.flatMap((input) => completed(input, target)) };
  };
  return new HookLab(session, { ...target, hook, sources, selftest }, new Budget(allowance, session.options.signal));
}

function whyNotTried({ script, wiring }: Hook, { allHooks, project, options }: Session): string | undefined {
  if (wiring?.inactive) return wiring.inactive;
  if (wiring && !isEventName(wiring.event)) return `${wiring.event} is not an event that we know`;
  if (wiring?.handler.type === 'http') return whyNotContacted(wiring.handler, options.http);
  if (wiring && wiring.handler.type !== 'command') return `a ${wiring.handler.type} hook is only read`;
  if (wiring || options.event) return undefined;
  const caller = allHooks().find(
    (other) =>
      other.wiring && other.script && relatedFiles(other.script, project).some(({ path }) => path === script?.path),
  );
  return caller && `it is a helper of ${caller.script?.file}`;
}

/** Tests send only the fields that their hook reads, and also forms that the client never sends. */
function completed({ event, fields }: Input, target: Target): Input[] {
  if (event && event !== target.event) return [];
  const { input: known, hasTool } = factsOf(target.event);
  const isReal = (key: string): boolean => known.includes(key) || CALLER_INPUT.includes(key);
  const real = Object.fromEntries(Object.entries(fields).filter(([key, value]) => isReal(key) && value !== null));
  if (!hasTool) return [{ event: target.event, fields: real }];
  const given = Object.entries(fields.tool_input ?? {});
  const tool_name = fields.tool_name ?? target.tools.find((tool) => mayTake(tool, fields.tool_input));
  const isWhole = given.length > 0 && given.every(([, value]) => value !== null);
  return tool_name && isWhole ? [{ event: target.event, fields: { ...real, tool_name } }] : [];
}
