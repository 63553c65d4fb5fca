import { toolFacts } from '../protocol/tools.ts';
import type { Case } from '../store/settings.ts';
import { inputFor } from './subjects.ts';
import type { Input } from './types.ts';
import { withFields } from './variations.ts';

/** A case as an input, once for each of the tools that have a place for its subject. */
export function caseInputs(given: Omit<Case, 'expect' | 'place'>, event: string, tools: string[]): Input[] {
  const { subject, fields, scene, transcript } = given;
  const tool = given.tool ?? fields.tool_name;
  return (tool || tools.length === 0 ? [tool] : toolsFitting(fields, tools)).flatMap((tool_name) => {
    const bare = subject
      ? inputFor(given.event ?? event, tool_name, subject)
      : { event: given.event ?? event, fields: { ...(tool_name && { tool_name }) } };
    return bare ? [{ ...withFields(bare, fields), ...(scene && { scene }), ...(transcript && { transcript }) }] : [];
  });
}

/** `{ file_path, new_string }` can only be meant for Edit. */
function toolsFitting({ tool_input = {} }: Input['fields'], tools: string[]): string[] {
  const fitting = tools.filter((tool) =>
    Object.keys(tool_input).every((key) => toolFacts(tool).input?.includes(key) ?? true),
  );
  return fitting.length > 0 ? fitting : tools;
}
