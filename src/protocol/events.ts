import * as v from 'valibot';
import { anything, flag, oneOf, record, text, texts } from './shapes.ts';
import type { EventFacts } from './types.ts';

/** The release of Claude Code that this folder was checked against. */
export const CLIENT_VERSION = '2.1.358';

/** Fields that the input of any event may have. */
export const COMMON_INPUT = words(
  'session_id transcript_path cwd hook_event_name prompt_id permission_mode agent_id agent_type effort model context_window',
);

/** Those of them that say who is calling, and with what rights. */
export const CALLER_INPUT = words('permission_mode agent_id agent_type');

const context = { additionalContext: text };
const permission = {
  permissionDecision: oneOf('allow', 'deny', 'ask', 'defer'),
  permissionDecisionReason: text,
  updatedInput: v.optional(record),
};
const elicited = { action: oneOf('accept', 'decline', 'cancel'), content: v.optional(record) };
const promptAnswer = v.pipe(
  record,
  v.variant('behavior', [
    v.looseObject({
      behavior: v.literal('allow'),
      updatedInput: v.optional(record),
      updatedPermissions: v.optional(v.array(record)),
    }),
    v.looseObject({ behavior: v.literal('deny'), message: text, interrupt: flag }),
  ]),
);

const onTool = { matcher: { field: 'tool_name' }, hasTool: true };
const stopping = { output: context, refusal: 'block', halts: true, context: 'holds', holdsAgent: true } as const;
const MODEL_HANDLERS = ['prompt', 'agent'] as const;
const TOOL = 'tool_name tool_input mcp_server';
const STOP = 'stop_hook_active last_assistant_message background_tasks session_crons';
const TASK = 'task_id task_subject task_description teammate_name team_name';
const SWITCH =
  'from_model to_model requested_model source context_tokens prompt_cache_warm cache_ttl estimated_cache_write_usd pricing';

const ROWS = {
  PreToolUse: {
    ...onTool,
    when: 'before a tool call',
    input: words(`${TOOL} tool_use_id`),
    output: { ...permission, ...context },
    refusal: 'block',
    refused: 'the call is blocked',
    halts: true,
    context: 'model',
    strict: true,
  },
  PermissionRequest: {
    ...onTool,
    when: "when a call needs the user's permission",
    input: words(`${TOOL} permission_suggestions`),
    output: { decision: promptAnswer },
    refusal: 'block',
    refused: 'the call is denied',
    ignores: ['exit 2', 'decision'],
    firstDecides: true,
    strict: true,
  },
  PermissionDenied: {
    ...onTool,
    when: 'after auto mode has denied a call',
    input: words(`${TOOL} tool_use_id reason`),
    output: { retry: flag },
  },
  PostToolUse: {
    ...onTool,
    when: 'after a tool call has succeeded',
    input: words(`${TOOL} tool_response tool_use_id duration_ms`),
    output: { ...context, classifierContext: text, updatedToolOutput: anything, updatedMCPToolOutput: anything },
    refusal: 'feedback',
    refused: 'the tool has already run, and the model is told the reason',
    halts: true,
    context: 'model',
  },
  PostToolUseFailure: {
    ...onTool,
    when: 'after a tool call has failed',
    input: words(`${TOOL} tool_use_id error is_interrupt duration_ms`),
    output: context,
    refusal: 'feedback',
    refused: 'the tool has already failed, and the model is told the reason',
    context: 'model',
  },
  PostToolBatch: {
    when: 'after all the calls of one model turn',
    input: ['tool_calls'],
    output: context,
    refusal: 'halt',
    refused: 'the turn ends',
    halts: true,
    context: 'model',
  },
  PreSkillShellCommand: {
    ...onTool,
    when: "before a skill's inline shell command",
    input: words('tool_name tool_input tool_use_id command_name command_source invoked_by'),
    output: permission,
    refusal: 'block',
    refused: 'the command is not run',
    alsoRefusedBy: ['ask', 'defer', 'halt'],
    strict: true,
  },
  UserPromptSubmit: {
    when: 'when a prompt is submitted',
    input: words('prompt source session_title attachments'),
    output: { ...context, sessionTitle: text, suppressOriginalPrompt: flag },
    refusal: 'block',
    refused: 'the prompt is dropped, and the model is not called',
    firstDecides: true,
    halts: true,
    context: 'model',
    stdoutToModel: true,
    timeout: 30,
  },
  UserPromptExpansion: {
    when: 'when a slash command or MCP prompt expands',
    input: words('expansion_type command_name command_args command_source prompt'),
    output: { ...context, suppressOriginalPrompt: flag },
    matcher: { field: 'command_name' },
    refusal: 'block',
    refused: 'the command is dropped, and the model is not called',
    firstDecides: true,
    halts: true,
    context: 'model',
    stdoutToModel: true,
  },
  Stop: {
    ...stopping,
    when: 'when the agent is about to end its turn',
    input: words(STOP),
    refused: 'the agent may not stop, and goes on',
  },
  SubagentStop: {
    ...stopping,
    when: 'when a subagent is about to finish',
    input: words(`${STOP} agent_transcript_path`),
    matcher: { field: 'agent_type' },
    refused: 'the subagent may not stop, and goes on',
  },
  SubagentStart: {
    when: 'when a subagent starts',
    input: [],
    output: context,
    matcher: { field: 'agent_type' },
    context: 'model',
    unsupported: [...MODEL_HANDLERS],
  },
  StopFailure: {
    when: 'when an API error ends the turn',
    input: words('error error_details last_assistant_message'),
    matcher: { field: 'error' },
  },
  Interrupt: {
    when: 'when the turn is interrupted',
    input: words('source reason via'),
    matcher: among('source', 'user session system'),
  },
  SessionStart: {
    when: 'when a session starts, resumes, is cleared or is compacted',
    input: words(
      'source session_title seconds_since_last_response context_tokens prompt_cache_likely_expired estimated_cache_write_usd',
    ),
    output: { ...context, initialUserMessage: text, sessionTitle: text, watchPaths: texts, reloadSkills: flag },
    matcher: among('source', 'startup resume clear compact fork'),
    context: 'model',
    stdoutToModel: true,
    envFile: true,
    unsupported: ['http', ...MODEL_HANDLERS],
  },
  SessionEnd: {
    when: 'when a session ends',
    input: ['reason'],
    matcher: among('reason', 'other clear resume logout prompt_input_exit'),
    timeout: 1.5,
    unsupported: [...MODEL_HANDLERS],
  },
  Setup: {
    when: 'on an --init or maintenance run',
    input: ['trigger'],
    output: context,
    matcher: among('trigger', 'init maintenance'),
    context: 'model',
    envFile: true,
    unsupported: ['http', ...MODEL_HANDLERS],
  },
  PreCompact: {
    when: 'before compaction',
    input: words('trigger custom_instructions'),
    matcher: among('trigger', 'manual auto'),
    refusal: 'block',
    refused: 'the conversation is not compacted',
    unsupported: [...MODEL_HANDLERS],
  },
  PostCompact: {
    when: 'after compaction',
    input: words('trigger compact_summary'),
    matcher: among('trigger', 'manual auto'),
  },
  PreModelSwitch: {
    when: 'before the model is changed',
    input: words(SWITCH),
    output: { permissionDecision: oneOf('allow', 'deny', 'ask'), permissionDecisionReason: text },
    matcher: { field: 'to_model' },
    refusal: 'block',
    refused: 'the model is not changed',
  },
  PostModelSwitch: {
    when: 'after the model is changed',
    input: words(SWITCH),
    output: context,
    matcher: { field: 'to_model' },
    context: 'model',
    stdoutToModel: true,
  },
  Notification: {
    when: 'when the client notifies the user',
    input: words('message title notification_type'),
    output: context,
    matcher: { field: 'notification_type' },
  },
  TaskCreated: {
    when: 'when a task is added to the task list',
    input: words(TASK),
    refusal: 'block',
    refused: 'the task is not created',
  },
  TaskCompleted: {
    when: 'when a task is marked as completed',
    input: words(TASK),
    refusal: 'block',
    refused: 'the task stays open',
    holdsAgent: true,
  },
  TeammateIdle: {
    when: 'when a teammate is about to go idle',
    input: words('teammate_name team_name'),
    refusal: 'block',
    refused: 'the teammate goes on working',
    halts: true,
    holdsAgent: true,
  },
  Elicitation: {
    when: 'when an MCP server asks for input',
    input: words('mcp_server_name message mode url elicitation_id requested_schema'),
    output: elicited,
    matcher: { field: 'mcp_server_name' },
    refusal: 'block',
    refused: 'the request is declined',
  },
  ElicitationResult: {
    when: "when an MCP server's request has been answered",
    input: words('mcp_server_name elicitation_id mode action content'),
    output: elicited,
    matcher: { field: 'mcp_server_name' },
    refusal: 'block',
    refused: 'the answer becomes a decline',
  },
  ConfigChange: {
    when: 'when a settings file or a skill changes',
    input: words('source file_path'),
    matcher: among('source', 'local_settings user_settings project_settings policy_settings skills'),
    refusal: 'block',
    refused: 'the change is not applied to the session',
  },
  WorktreeCreate: {
    when: 'when a worktree is wanted',
    input: ['name'],
    output: { worktreePath: v.string() },
    refusal: 'block',
    refused: 'no worktree is made',
    ignores: ['decision'],
    alsoRefusedBy: ['failure'],
  },
  WorktreeRemove: { when: 'when a worktree is to be removed', input: ['worktree_path'] },
  InstructionsLoaded: {
    when: 'when CLAUDE.md or a rule file is loaded',
    input: words('file_path memory_type load_reason globs trigger_file_path parent_file_path'),
    matcher: among('load_reason', 'session_start nested_traversal path_glob_match include compact'),
  },
  CwdChanged: {
    when: 'when the working directory changes',
    input: words('old_cwd new_cwd'),
    output: { watchPaths: texts },
    envFile: true,
  },
  FileChanged: {
    when: 'when a watched file changes',
    input: words('file_path event'),
    output: { watchPaths: texts },
    matcher: { field: 'file_path' },
    envFile: true,
  },
  DirectoryAdded: {
    when: 'when a working directory is added',
    input: words('directory source'),
    matcher: among('source', 'slash_command register_repo_root'),
  },
  MessageDisplay: {
    when: "when the agent's text is displayed",
    input: words('turn_id message_id index final delta'),
    output: { displayContent: text },
  },
} satisfies Record<string, EventFacts>;

export type EventName = keyof typeof ROWS;

export const EVENTS: Record<EventName, EventFacts> = ROWS;

export const EVENT_NAMES = Object.keys(ROWS) as EventName[];

export function isEventName(name: string): name is EventName {
  return Object.hasOwn(ROWS, name);
}

/** An event that we do not know is taken for one on which an answer does nothing. */
export function factsOf(event: string): EventFacts {
  return isEventName(event) ? EVENTS[event] : { when: `on ${event}`, input: [] };
}

function among(field: string, values: string): EventFacts['matcher'] {
  return { field, values: words(values) };
}

function words(list: string): string[] {
  return list.split(' ');
}
