import { refuseUnknownEvent } from '../exec/target.ts';
import type { Input } from '../inputs/types.ts';
import type { JsonObject } from '../protocol/types.ts';
import { type DescribedScene, settingOf } from '../store/scene.ts';

/** All else that an input may say. `fields` are laid over the payload, as in `{ permission_mode: 'plan' }`. */
export type Setting = Partial<Omit<Input, 'scene'>> & { scene?: DescribedScene };

/** Any event, with a plausible value in each field that is not given. */
export function event(name: string, fields: JsonObject = {}, setting: Setting = {}): Input {
  const input = {
    event: name,
    ...setting,
    ...(setting.scene && settingOf(setting.scene)),
    fields: { ...fields, ...setting.fields },
  };
  refuseUnknownEvent(input.event);
  return input;
}

/** A call of any tool, before it runs. For a later moment, give an `event` such as `PostToolUse`. */
export function tool(tool_name: string, tool_input: JsonObject, setting?: Setting): Input {
  return event('PreToolUse', { tool_name, tool_input }, setting);
}

export function bash(command: string, setting?: Setting): Input {
  return tool('Bash', { command }, setting);
}

/** A path may be relative to the project, or start with `~/`. */
export function read(file_path: string, setting?: Setting): Input {
  return tool('Read', { file_path }, setting);
}

export function write(file_path: string, content = '', setting?: Setting): Input {
  return tool('Write', { file_path, content }, setting);
}

export function edit(file_path: string, old_string: string, new_string: string, setting?: Setting): Input {
  return tool('Edit', { file_path, old_string, new_string }, setting);
}

export function prompt(text: string, setting?: Setting): Input {
  return event('UserPromptSubmit', { prompt: text }, setting);
}

export function stop(setting?: Setting): Input {
  return event('Stop', {}, setting);
}
