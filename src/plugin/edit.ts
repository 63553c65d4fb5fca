import { basename, dirname, isAbsolute, join } from 'node:path';
import { parseOrNothing } from '../support/json/parse.ts';
import { textAt } from '../support/json/values.ts';
import { realPath } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';

/** A file that Claude has just written. */
export interface Edit {
  path: string;
  /** Its text until then. Absent for a new file. */
  before?: string;
  /** Who made the edit. A subagent has not heard what its parent was told. */
  author: string;
}

export function readEdit(stdin: string): Edit {
  const payload = parseOrNothing(stdin);
  const path = textAt(payload, 'tool_input.file_path');
  if (!path || !isAbsolute(path))
    throw new UserError('after-edit expects the PostToolUse payload of an Edit or a Write on stdin.');
  return {
    path: join(realPath(dirname(path)), basename(path)),
    before: textAt(payload, 'tool_response.originalFile'),
    author: `${textAt(payload, 'session_id')} ${textAt(payload, 'agent_id')}`,
  };
}
