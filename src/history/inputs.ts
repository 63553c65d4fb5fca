import { homedir } from 'node:os';
import { relative } from 'node:path';
import type { Input } from '../inputs/types.ts';
import type { JsonObject } from '../protocol/types.ts';
import { replacer } from '../sandbox/agent/placeholders.ts';
import { HOME, PROJECT } from '../sandbox/types.ts';
import { mapStrings } from '../support/json/values.ts';
import { isWithin } from '../support/system/paths.ts';
import type { Call } from './types.ts';

/** The same text for every call, so that the sandbox need not write it anew. */
const EMPTY_TRANSCRIPT = { text: '' };
const AGENT_ID = 'a0000000000000001';

/** Returns a function that makes a call into the input which its PreToolUse hooks got. */
export function inputMaker(root: string): (call: Call) => Input {
  const withPlaceholders = replacer([
    [homedir(), HOME],
    [root, PROJECT],
  ]);
  return ({ tool, input, cwd = root, branch, permissionMode, agent }) => {
    const isInProject = isWithin(cwd, root);
    return {
      event: 'PreToolUse',
      fields: {
        tool_name: tool,
        tool_input: mapStrings(input, withPlaceholders) as JsonObject,
        ...(!isInProject && { cwd: withPlaceholders(cwd) }),
        ...(permissionMode && { permission_mode: permissionMode }),
        ...(agent && { agent_id: AGENT_ID, agent_type: agent }),
      },
      scene: {
        ...(isInProject && cwd !== root && { cwd: relative(root, cwd) }),
        // The client writes HEAD where there is no branch.
        ...(branch && branch !== 'HEAD' && { branch }),
      },
      transcript: EMPTY_TRANSCRIPT,
    };
  };
}
