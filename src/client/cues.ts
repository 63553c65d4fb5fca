import { isMcpTool } from '../protocol/tools.ts';
import type { JsonObject, Payload } from '../protocol/types.ts';
import { MOCK, type Play, type Turn } from './types.ts';

/** How to make the client raise an event, in the last step of a play. */
export interface Cue {
  play: Play;
  /** What the project must hold. */
  files?: Record<string, string>;
}

/** The tools that do nothing beyond the scene's files, once the shell is a stand-in. */
const TAME_TOOLS = 'Bash Read Write Edit Glob Grep WebFetch WebSearch Agent AskUserQuestion TaskCreate'.split(' ');
const PROMPT = 'Go on.';

const CUES: Record<string, (payload: Payload) => Cue | undefined> = {
  PreToolUse: (payload) => calling(payload),
  PermissionRequest: (payload) => calling(payload, { unattended: true }),
  PostToolUse: (payload) => {
    const output = (payload.tool_response as JsonObject | undefined)?.stdout;
    const shell = { output: String(output ?? ''), exitCode: 0 };
    return calling(payload, { shell });
  },
  PostToolUseFailure: (payload) => {
    const [, code = 1, output = ''] = /^(?:Exit code (\d+)\n?)?(.*)/s.exec(String(payload.error ?? '')) ?? [];
    return calling(payload, { shell: { output, exitCode: Number(code) } });
  },
  PostToolBatch: () => saying([{ name: 'Bash', input: { command: 'ls' } }]),
  UserPromptSubmit: ({ prompt }) => ({ play: { steps: [{ prompt: String(prompt) }] } }),
  UserPromptExpansion: ({ command_name, command_args = '' }) => ({
    play: { steps: [{ prompt: `/${command_name} ${command_args}`.trim() }] },
    files: skill(String(command_name), PROMPT),
  }),
  PreSkillShellCommand: ({ tool_input }) => ({
    ...saying([{ name: 'Skill', input: { skill: 'sample' } }], {
      args: ['--allowedTools', 'Bash'],
    }),
    files: skill('sample', `Now: !\`${tool_input?.command}\``),
  }),
  Stop: (payload) => saying([lastWords(payload)]),
  SubagentStart: (payload) => saying([delegation(payload)]),
  SubagentStop: (payload) => saying([delegation(payload), lastWords(payload)]),
  SessionStart: () => saying([]),
  SessionEnd: () => saying([]),
  PreCompact: () => ({ play: { steps: [{ prompt: PROMPT }, { prompt: '/compact' }] } }),
  PreModelSwitch: ({ requested_model }) => ({
    play: { steps: [{ prompt: `/model ${requested_model}` }] },
  }),
  TaskCreated: (payload) => saying([newTask(payload)]),
  TaskCompleted: (payload) =>
    saying([newTask(payload), { name: 'TaskUpdate', input: { taskId: '1', status: 'completed' } }]),
};

/** Undefined for an event or a tool that cannot be brought about in print mode. */
export function cueFor(payload: Payload): Cue | undefined {
  const cue = CUES[payload.hook_event_name]?.(payload);
  return cue && { ...cue, play: { ...cue.play, watch: payload.hook_event_name } };
}

function calling(payload: Payload, more: Partial<Play> = {}): Cue | undefined {
  const { tool_name: name = '', tool_input: input = {} } = payload;
  if (!TAME_TOOLS.includes(name) && !isMcpTool(name)) return undefined;
  const args = [...(more.args ?? [])];
  // These two are offered only when they are named.
  if (name === 'Glob' || name === 'Grep') args.push('--allowedTools', name);
  const [, server = '', tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  if (tool)
    args.push('--mcp-config', JSON.stringify({ mcpServers: { [server]: { type: 'http', url: `${MOCK}/mcp` } } }));
  const play = { ...more, args, mcpTools: tool ? [tool] : [] };
  return saying([{ name, input }], play);
}

function saying(turns: Turn[], more: Partial<Play> = {}): Cue {
  return { play: { ...more, steps: [{ prompt: PROMPT, turns }] } };
}

function skill(name: string, body: string): Record<string, string> {
  return { [`.claude/skills/${name.replace(/[^\w-]/g, '-')}/SKILL.md`]: `---\ndescription: A sample\n---\n${body}\n` };
}

function lastWords({ last_assistant_message }: Payload): Turn {
  return String(last_assistant_message || 'Done.');
}

function delegation({ agent_type: subagent_type }: Payload): Turn {
  return {
    name: 'Agent',
    input: { description: 'A small job', prompt: PROMPT, subagent_type, run_in_background: false },
  };
}

function newTask({ task_subject: subject, task_description: description = '' }: Payload): Turn {
  return { name: 'TaskCreate', input: { subject, description } };
}
