import { isObject } from '../../protocol/shapes.ts';
import { isMcpTool } from '../../protocol/tools.ts';
import type { JsonObject } from '../../protocol/types.ts';
import { overlay, withTextAt } from '../../support/json/values.ts';
import { absolutePath } from '../paths.ts';
import type { Input } from '../types.ts';
import { type FileCall, fileCall } from './file-tools.ts';
import { fill, toolTemplate } from './templates.ts';

const BACKGROUND_RESPONSE = { stdout: '', backgroundTaskId: 'b00000001' };

/** The fields that describe a call of `tool`, whole and as the client normalises them. */
export function toolCall(tool: string, { event, fields }: Input, cwd: string): { fields: JsonObject; file?: FileCall } {
  const template = toolTemplate(tool);
  const asked = normalised(tool, { ...template.input, ...fields.tool_input }, cwd);
  const file = fileCall(tool, asked, fields.tool_response);
  const input = file?.input ?? asked;
  const response = file?.response ?? fill(template.response ?? {}, input);
  const usual =
    tool === 'Bash' && input.run_in_background ? { ...(response as object), ...BACKGROUND_RESPONSE } : response;
  return {
    file,
    fields: {
      tool_name: tool,
      tool_input: input,
      ...(event === 'PostToolUse' && { tool_response: inRealShape(tool, usual, fields.tool_response) }),
      ...(event === 'PostToolUseFailure' && { error: fields.error ?? template.error ?? 'The call failed.' }),
      ...(isMcpTool(tool) && { mcp_server: { name: tool.split('__')[1], source: 'dynamic' } }),
    },
  };
}

function normalised(tool: string, input: JsonObject, cwd: string): JsonObject {
  if (isMcpTool(tool)) return input;
  const entries = Object.entries(input).map(([key, value]) => {
    if (typeof value !== 'string') return [key, value];
    if (key === 'file_path' || key === 'notebook_path') return [key, absolutePath(value, cwd)];
    const needless = `cd ${cwd} && `;
    return [key, key === 'command' && value.startsWith(needless) ? value.slice(needless.length) : value];
  });
  return Object.fromEntries(entries);
}

/** Tests often give a bare string, which only an MCP tool returns. For any other it goes where the tool puts its output. */
function inRealShape(tool: string, usual: unknown, given: unknown): unknown {
  if (isObject(usual) && isObject(given)) return overlay(usual, given);
  if (Array.isArray(usual) && Array.isArray(given)) return given;
  if (isMcpTool(tool) && typeof given === 'string' && given.startsWith('{')) return given;
  const slot = toolTemplate(tool).slots?.output;
  return typeof given === 'string' && slot ? withTextAt(usual, slot.split('.').slice(1), given, usual) : usual;
}
