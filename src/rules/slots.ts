import { inputFor, kindsFor } from '../inputs/subjects.ts';
import type { Input, Subject } from '../inputs/types.ts';
import type { Campaign } from './campaign.ts';

/** One input for each kind of text that the hook can be sent, through the first tool that carries it. */
export function inputsWith(campaign: Campaign, texts: Partial<Record<Subject['kind'], string>>): Input[] {
  const tools = campaign.tools.length > 0 ? campaign.tools : [undefined];
  return Object.entries(texts).flatMap(([name, text]) => {
    const kind = name as Subject['kind'];
    const index = tools.findIndex((tool) => kindsFor(campaign.event, tool).includes(kind));
    const input = index < 0 ? undefined : inputFor(campaign.event, tools[index], { kind, text });
    const { tool_name: _tool, tool_input: _input, ...matched } = campaign.control?.input.fields ?? {};
    return input ? [{ ...input, fields: { ...matched, ...input.fields } }] : [];
  });
}
