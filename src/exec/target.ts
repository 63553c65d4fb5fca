import type { Hook } from '../discover/types.ts';
import { plainInput } from '../inputs/plain.ts';
import type { Input } from '../inputs/types.ts';
import { EVENT_NAMES, factsOf, isEventName } from '../protocol/events.ts';
import { parseCondition } from '../protocol/matching/condition.ts';
import { matcherAccepts, parseMatcher } from '../protocol/matching/matcher.ts';
import { isMcpTool, namesOf, TOOL_NAMES } from '../protocol/tools.ts';
import { meantOrKnown } from '../support/text/did-you-mean.ts';
import { UserError } from '../support/user-error.ts';

/** What a hook is sent. */
export interface Target {
  event: string;
  tools: string[];
  /** Neither its wiring nor the user says so. */
  guessed: boolean;
}

/** Fields that tell events apart, the most telling first. */
const SIGNS: [RegExp, string[]][] = [
  [/\btool_response\b/, ['PostToolUse']],
  [/\btool_(input|name)\b/, ['PreToolUse', 'PostToolUse', 'PermissionRequest', 'PostToolUseFailure']],
  [/\b(stop_hook_active|last_assistant_message)\b/, ['Stop', 'SubagentStop']],
  [/\.prompt\b|["']prompt["']/, ['UserPromptSubmit']],
  [/\bnotification_type\b/, ['Notification']],
];

const TOOL_SIGNS: [RegExp, string[]][] = [
  [/\bcommand\b(?! -v)/, ['Bash']],
  [/\bfile_path\b/, ['Write', 'Edit']],
  [/\burl\b/, ['WebFetch']],
];

const ANY_MCP_TOOL = 'mcp__notes__search';

/** From the wiring, else from the options, else from what the self-test sends and the source reads. */
export function targetOf(
  hook: Hook,
  source: string,
  sent: Input[],
  options: { event?: string; tool?: string },
): Target | undefined {
  const { wiring } = hook;
  const evidence = `${JSON.stringify(sent.map(({ fields }) => fields))}\n${source}`;
  const event =
    wiring?.event ?? options.event ?? sent.find((input) => isEventName(input.event))?.event ?? guessEvent(evidence);
  if (!event) return undefined;
  const guessed = !wiring && !options.event;
  if (!factsOf(event).hasTool) return { event, tools: [], guessed };
  if (wiring) return { event, tools: wiredTools(event, wiring, source), guessed };
  return { event, tools: options.tool ? [options.tool] : guessTools(evidence, sent), guessed };
}

/** A harmless input that the hook's matcher lets in. */
export function controlInput({ event, tools }: Pick<Target, 'event' | 'tools'>, { wiring }: Hook): Input {
  return plainInput(event, tools[0], wiring?.matcher);
}

export function refuseUnknownEvent(event: string): void {
  if (!isEventName(event)) throw new UserError(`${event} is not an event.${meantOrKnown(event, EVENT_NAMES)}`);
}

function guessEvent(evidence: string): string | undefined {
  const positionOf = (event: string): number => evidence.search(new RegExp(`\\b${event}\\b`));
  const named = EVENT_NAMES.filter((event) => positionOf(event) >= 0).sort((a, b) => positionOf(a) - positionOf(b));
  const [, likely] = SIGNS.find(([sign]) => sign.test(evidence)) ?? [];
  if (likely) return named.find((event) => likely.includes(event)) ?? likely[0];
  return named.find((event) => new RegExp(`\\b${event}\\W+hook|hookEventName\\W+${event}\\b`).test(evidence));
}

export function guessTools(evidence: string, sent: Input[]): string[] {
  const named = sent.flatMap(({ fields }) => fields.tool_name ?? []);
  const quoted = TOOL_NAMES.filter((tool) => new RegExp(`["']${tool}["']`).test(evidence));
  const [, implied = ['Bash']] = TOOL_SIGNS.find(([sign]) => sign.test(evidence)) ?? [];
  return [...new Set([named, quoted, implied].find((tools) => tools.length > 0))];
}

/** Those that the source names come first. */
function wiredTools(event: string, { matcher, handler }: NonNullable<Hook['wiring']>, source: string): string[] {
  const only = handler.if ? parseCondition(handler.if).tool : undefined;
  const candidates = [...TOOL_NAMES, ...mcpTools(matcher), ...(only && isMcpTool(only) ? [only] : [])];
  const tools = [...new Set(candidates)].filter(
    (tool) => matcherAccepts(event, matcher, tool) && (!only || namesOf(tool).includes(only)),
  );
  const isNamed = (tool: string): boolean => new RegExp(`["'|(\\s]${tool}["'|)]`).test(source);
  return [...tools.filter(isNamed), ...tools.filter((tool) => !isNamed(tool))];
}

/** MCP names are open-ended, so they are made from the matcher. */
function mcpTools(matcher: string | undefined): string[] {
  const parsed = parseMatcher(matcher);
  if (parsed.kind === 'names') return parsed.names.filter(isMcpTool);
  const made = (matcher ?? '').split('|').map((part) => part.replace(/\.[*+]/g, 'notes').replace(/[^\w-]/g, ''));
  const completed = made.flatMap((name) => [name, `${name}search`, `${name}__search`].find(isMcpTool) ?? []);
  return [...completed, ANY_MCP_TOOL].slice(0, 3);
}
