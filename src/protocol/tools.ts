import type { JsonObject, Payload } from './types.ts';

export interface ToolFacts {
  /** The fields of its `tool_input`, where we know them all. */
  input?: string[];
  /** The fields without which the client rejects a call. */
  required?: string[];
  /** The field that the pattern of an `if` rule is tested against, and how. Else no pattern holds. */
  subject?: { field: string; kind: 'command' | 'path' | 'pattern' };
  /** Earlier names, which matchers and `if` rules still accept. */
  aliases?: string[];
}

export const NOT_IN_COMMANDS = /(?![\t\n])\p{Cc}/gu;

const command = { field: 'command', kind: 'command' } as const;
const search = { field: 'pattern', kind: 'pattern' } as const;
const file = { field: 'file_path', kind: 'path' } as const;

/** The client's own tools, the most usual first. MCP tools come on top. */
export const TOOLS: Record<string, ToolFacts> = {
  Bash: {
    ...fields('command', 'description timeout run_in_background dangerouslyDisableSandbox'),
    subject: command,
  },
  Write: { ...fields('file_path content'), subject: file },
  Edit: { ...fields('file_path old_string new_string', 'replace_all'), subject: file },
  Read: { ...fields('file_path', 'offset limit pages'), subject: file },
  Glob: { ...fields('pattern', 'path'), subject: search },
  Grep: {
    ...fields('pattern', 'path glob type output_mode context head_limit offset multiline -A -B -C -i -n -o'),
    subject: search,
  },
  NotebookEdit: {
    ...fields('notebook_path new_source', 'cell_id cell_type edit_mode'),
    subject: { field: 'notebook_path', kind: 'path' },
  },
  WebFetch: fields('url prompt'),
  WebSearch: fields('query', 'allowed_domains blocked_domains'),
  Agent: { required: ['description', 'prompt'], aliases: ['Task'] },
  Skill: fields('skill', 'args'),
  TodoWrite: fields('todos'),
  Monitor: { subject: command },
  PowerShell: { required: ['command'], subject: command },
  TaskStop: { aliases: ['KillShell', 'KillBash'] },
  TaskOutput: { aliases: ['BashOutput', 'BashOutputTool', 'AgentOutputTool'] },
  ...Object.fromEntries(
    `AskUserQuestion EnterPlanMode ExitPlanMode TaskCreate TaskUpdate TaskGet TaskList ListAgents LSP ToolSearch SendMessage
    EnterWorktree ExitWorktree CronCreate CronDelete CronList ScheduleWakeup RemoteTrigger PushNotification Workflow
    Artifact ReportFindings ListMcpResourcesTool ReadMcpResourceTool StructuredOutput`
      .split(/\s+/)
      .map((name) => [name, {}]),
  ),
};

export const TOOL_NAMES = Object.keys(TOOLS);

/** Tools that older releases had, with what took their place. */
export const RETIRED_TOOLS: Record<string, string> = {
  MultiEdit: 'Edit',
  NotebookRead: 'Read',
  LS: 'Bash',
  TodoRead: 'TaskList',
  SlashCommand: 'Skill',
};

export function toolFacts(name: string): ToolFacts {
  return (Object.hasOwn(TOOLS, name) && TOOLS[name]) || {};
}

/** False if the input has a field that the tool is known not to have. */
export function mayTake(tool: string, input: JsonObject = {}): boolean {
  return Object.keys(input).every((key) => toolFacts(tool).input?.includes(key) ?? true);
}

/** A tool's name and its aliases. */
export function namesOf(tool: string): string[] {
  return [tool, ...(toolFacts(tool).aliases ?? [])];
}

/** The tools whose hooks see a call. Monitor runs a shell command, so it reaches those of Bash too. */
export function toolsReached({ tool_name = '', tool_input }: Payload): string[] {
  return tool_name === 'Monitor' && tool_input?.command !== undefined ? [tool_name, 'Bash'] : [tool_name];
}

/** The client checks a call before any hook sees it, and takes no command with a control character but tab and new line. */
export function isRejectedCall({ tool_name, tool_input }: Pick<Payload, 'tool_name' | 'tool_input'>): boolean {
  return tool_name === 'Bash' && String(tool_input?.command).search(NOT_IN_COMMANDS) >= 0;
}

export function isMcpTool(name: string): boolean {
  return /^mcp__.+__./.test(name);
}

function fields(required: string, optional = ''): ToolFacts {
  return { required: required.split(' '), input: `${required} ${optional}`.trim().split(' ') };
}
