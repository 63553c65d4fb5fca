import { inputFor, kindsFor } from '../generate/subjects.ts';
import type { Input, Subject } from '../generate/types.ts';
import type { Lab } from './lab.ts';

/** One input for each kind of text that the hook can be sent, through the first tool that carries it. */
export function inputsWith(lab: Lab, texts: Partial<Record<Subject['kind'], string>>): Input[] {
  const tools = lab.tools.length > 0 ? lab.tools : [undefined];
  return Object.entries(texts).flatMap(([name, text]) => {
    const kind = name as Subject['kind'];
    const index = tools.findIndex((tool) => kindsFor(lab.event, tool).includes(kind));
    const input = index < 0 ? undefined : inputFor(lab.event, tools[index], { kind, text });
    const { tool_name: _tool, tool_input: _input, ...matched } = lab.control?.input.fields ?? {};
    return input ? [{ ...input, fields: { ...matched, ...input.fields } }] : [];
  });
}
