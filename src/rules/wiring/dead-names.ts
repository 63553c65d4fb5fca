import { CLIENT_VERSION, factsOf } from '../../protocol/events.ts';
import { isMcpTool, namesOf, RETIRED_TOOLS, TOOL_NAMES } from '../../protocol/tools.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import { respelled } from './event-names.ts';

export const ALL_TOOL_NAMES = TOOL_NAMES.flatMap(namesOf);

/** Why a name or a pattern matches nothing. */
export interface Dead {
  why: string;
  fix: string;
  /** False where it may only be newer than this tool, or be meant for an MCP server. */
  certain: boolean;
}

/** The values that an event's matcher is tested against, where we know them. */
export function knownValues(event: string): string[] | undefined {
  const { hasTool, matcher } = factsOf(event);
  return hasTool ? ALL_TOOL_NAMES : matcher?.values;
}

export function deadName(name: string, event: string): Dead | undefined {
  const { hasTool, matcher } = factsOf(event);
  const known = knownValues(event);
  if (!known || known.includes(name) || (hasTool && isMcpTool(name) && !name.includes(' '))) return undefined;
  const spelled = respelled(name, known);
  if (spelled)
    return dead(`"${name}" is not spelled as the client spells it, and case matters`, `Did you mean "${spelled}"?`);
  if (name.includes(' ')) return spaced(name, known);
  const certain = hasTool ? deadTool(name) : undefined;
  if (certain) return certain;
  const values = hasTool ? 'Check the name, unless your client is newer.' : `Use one of ${known.join(', ')}.`;
  if (!hasTool && ALL_TOOL_NAMES.includes(name))
    return dead(`${event} matches its ${matcher?.field}, not a tool`, values);
  const why = `Claude Code ${CLIENT_VERSION} has no ${hasTool ? 'tool' : `${event} ${matcher?.field}`} "${name}"`;
  return { why, fix: didYouMean(name, known).trim() || values, certain: false };
}

export function dead(why: string, fix: string): Dead {
  return { why, fix, certain: true };
}

function spaced(name: string, known: string[]): Dead {
  const words = name.split(/ +/);
  const fix = words.every((word) => known.includes(word))
    ? `Did you mean "${words.join('|')}"?`
    : 'Give only names, separated by |. Arguments belong in "if", as in "Bash(git *)".';
  return dead(`"${name}" is read as one name`, fix);
}

function deadTool(name: string): Dead | undefined {
  if (name.startsWith('mcp_')) {
    const server = name.replace(/^mcp_+|_+$/g, '');
    return dead(
      `"${name}" is not the whole name of an MCP tool`,
      `Name the tool, or match them all with the matcher "mcp__${server}__.*".`,
    );
  }
  if (!Object.hasOwn(RETIRED_TOOLS, name)) return undefined;
  return dead(`${name} is no longer a tool`, `Remove it: ${RETIRED_TOOLS[name]} has taken its place.`);
}
