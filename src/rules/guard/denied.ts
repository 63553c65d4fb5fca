import type { Project } from '../../discover/types.ts';
import { stage } from '../../inputs/payload/stage.ts';
import { subjectOf } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { conditionHolds, parseCondition } from '../../protocol/matching/condition.ts';
import type { Payload } from '../../protocol/types.ts';
import { HOME, PROJECT } from '../../sandbox/types.ts';
import { valueAt } from '../../support/json/values.ts';

/** A permission rule for Read also covers Grep, and one for Edit every tool that changes a file. */
const RULED_AS: Record<string, string> = { Grep: 'Read', Write: 'Edit', NotebookEdit: 'Edit' };

/** Whether a deny or ask rule in the project's settings stops the call, whatever the hooks say. */
export function isDeniedBySettings({ wiringFiles }: Project, input: Input): boolean {
  const { payload } = stage(input);
  const tool_name = RULED_AS[payload.tool_name ?? ''];
  const calls: Payload[] = [payload, { ...payload, tool_name, tool_input: { file_path: subjectOf(input)?.text } }];
  const holds = (rule: string): boolean =>
    calls.some((call) => conditionHolds(parseCondition(rule), call, { project: PROJECT, home: HOME }));
  // An `if` holds for any command that the client cannot take apart, which says nothing of what a rule denies.
  const isUnparsed = holds('Bash(unheard-of *)');
  return wiringFiles
    .filter(({ kind }) => kind === 'settings')
    .flatMap(({ data }) => [valueAt(data, 'permissions.deny'), valueAt(data, 'permissions.ask')].flat())
    .filter((rule) => typeof rule === 'string')
    .some((rule) => holds(rule) && !(isUnparsed && parseCondition(rule).pattern));
}
