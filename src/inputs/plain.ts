import { factsOf } from '../protocol/events.ts';
import { matchedValues, matcherAccepts, parseMatcher } from '../protocol/matching/matcher.ts';
import type { JsonObject } from '../protocol/types.ts';
import { distinct } from '../support/lists.ts';
import { samplesOf } from '../support/patterns/samples.ts';
import { absolutePath } from './paths.ts';
import { eventTemplate, toolTemplate } from './payload/templates.ts';
import type { Input } from './types.ts';

/** A harmless input with nothing special about it, but that the matcher takes it. */
export function plainInput(event: string, tool = eventTemplate(event).tool, matcher?: string): Input {
  if (tool) return { event, fields: { tool_name: tool, tool_input: toolTemplate(tool).input } };
  return { event, fields: isTaken(event, matcher, {}) ? {} : (formsOf(event, matcher)[0] ?? {}) };
}

/** The other forms that an event takes, each value of its matcher's field among them, as far as the matcher takes them. */
export function formsOf(event: string, matcher?: string): JsonObject[] {
  const { variants = [], fields, tool } = eventTemplate(event);
  const facts = factsOf(event).matcher;
  if (!facts || tool) return variants;
  const { field, values = valuesNamedBy(matcher) } = facts;
  const shown = [fields, ...variants].map((form) => form[field]);
  const others = values
    .filter((value) => !shown.includes(value))
    .map((value) => ({ [field]: field === 'file_path' ? absolutePath(value) : value }));
  const taken = others.find((form) => isTaken(event, matcher, form));
  const aimed = variants.map((form) => (isTaken(event, matcher, form) || field in form ? form : { ...taken, ...form }));
  const isUsualTaken = isTaken(event, matcher, {});
  return distinct(isUsualTaken ? [...aimed, ...others] : [...others, ...aimed]).filter((form) =>
    isTaken(event, matcher, form),
  );
}

function valuesNamedBy(matcher: string | undefined): string[] {
  const parsed = parseMatcher(matcher);
  if (parsed.kind === 'names') return parsed.names;
  // The dot in `.env|package.json` is meant as a dot.
  return parsed.kind === 'regex' ? samplesOf(parsed.regex.source.replace(/(?<!\\)\.(?![*+?{])/g, '\\.')) : [];
}

function isTaken(event: string, matcher: string | undefined, form: JsonObject): boolean {
  const [value] = matchedValues({ ...eventTemplate(event).fields, ...form, hook_event_name: event });
  return value === undefined || matcherAccepts(event, matcher, value);
}
