import { refuses } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { inputFor, slotsOf, subjectsOf, withSubject } from '../../inputs/subjects.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { Diagnostic } from '../types.ts';
import { changesAnswer, trace, whatItDoes } from './forged.ts';

const TOOLS = ['Write', 'Edit'];
const MOST_TRIES = 3;

/** The matcher names Edit and Write, but the hook looks for the new text only where one of them has it. */
export async function* textOfOneTool(campaign: Campaign): AsyncIterable<Diagnostic> {
  const { event, hook, model, examples } = campaign;
  const [own, other] = model.code.includes(fieldOf('Edit', event)) ? TOOLS.toReversed() : TOOLS;
  const named = hook.wiring?.matcher?.split(/\W+/) ?? [];
  if (!own || !other || !TOOLS.every((tool) => named.includes(tool))) return;
  const [read, real] = [fieldOf(own, event), fieldOf(other, event)];
  if (!model.code.includes(read) || model.code.includes(real)) return;

  // Before a tool, guard/other-tool tells of a refusal that another tool gets round.
  const isOwn = ({ payload, verdict, decision }: RunResult): boolean =>
    payload.tool_name === own && decision?.comparison !== undefined && !(event === 'PreToolUse' && refuses(verdict));
  for (const result of examples.filter(isOwn).slice(0, MOST_TRIES)) {
    const subjects = subjectsOf({ ...result.input, fields: result.payload });
    const [path, content] = ['path', 'content'].map((kind) => subjects.find((one) => one.kind === kind));
    const call = path && inputFor(event, other, path);
    if (!call || !content) continue;
    const input = withSubject({ ...result.input, fields: call.fields }, content.text, 'content');
    const [sent, forged] = await Promise.all([
      trace(campaign, input),
      trace(campaign, { ...input, forged: { tool_input: { [read]: content.text } } }),
    ]);
    if (forged.decision?.key !== result.decision?.key || !(await changesAnswer(campaign, forged, sent))) continue;
    yield {
      cause: `tool_input.${read} of ${other}`,
      severity: 'warning',
      message: `The matcher names ${other} too, but its text is not in .tool_input.${read}. So for ${other} the hook never gets to ${whatItDoes(result)}.`,
      fix: `Fall back on .tool_input.${real}.`,
      names: new RegExp(`\\b${read}\\b`),
      result: sent,
      input,
    };
    return;
  }
}

function fieldOf(tool: string, event: string): string {
  return slotsOf(event, tool).content?.split('.').at(-1) ?? '';
}
