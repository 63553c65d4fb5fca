import { mayTake } from '../protocol/tools.ts';
import { inputFor } from './subjects.ts';
import type { Input, Setting, Subject } from './types.ts';
import { withFields } from './variations.ts';

/** An input as a user or a pack gives it, which may leave the event and the tool open. */
export interface Given extends Setting {
  /** From a short form. `fields` are laid over the input that it makes. */
  subject?: Subject;
  fields: Input['fields'];
  tool?: string;
  event?: string;
}

/** A case as an input, once for each of the tools that have a place for its subject. */
export function caseInputs(given: Given, event: string, tools: string[]): Input[] {
  const { subject, fields, scene, transcript, before } = given;
  const setting = { ...(scene && { scene }), ...(transcript && { transcript }), ...(before && { before }) };
  const tool = given.tool ?? fields.tool_name;
  return (tool || tools.length === 0 ? [tool] : toolsFitting(fields, tools)).flatMap((tool_name) => {
    const bare = subject
      ? inputFor(given.event ?? event, tool_name, subject)
      : { event: given.event ?? event, fields: { ...(tool_name && { tool_name }) } };
    return bare ? [{ ...withFields(bare, fields), ...setting }] : [];
  });
}

/** `{ file_path, new_string }` can only be meant for Edit. */
function toolsFitting({ tool_input = {} }: Input['fields'], tools: string[]): string[] {
  const fitting = tools.filter((tool) => mayTake(tool, tool_input));
  return fitting.length > 0 ? fitting : tools;
}
