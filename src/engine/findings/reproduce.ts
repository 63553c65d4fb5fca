import type { Hook } from '../../discover/types.ts';
import type { Input } from '../../inputs/types.ts';
import { quote } from '../../support/shell/quote.ts';
import type { CheckOptions } from '../options.ts';

const PROGRAM = 'hook-selftests';
/** Past this nobody would paste it, and the finding is replayed by its id. */
const LONGEST = 2000;

export interface Occasion {
  id: string;
  rule: string;
  hook?: Hook;
  input?: Input;
  rounds?: number;
}

/** A command that shows a finding again. The input is only ever text to the shell that it is pasted into. */
export function reproduceCommand({ id, rule, hook, input, rounds }: Occasion, options: CheckOptions): string {
  const flags = [options.user && '--user', options.backend === 'none' && '--no-sandbox', options.http && '--http'];
  const scope = [...(options.paths ?? []).map(asPath), ...flags.filter((flag) => typeof flag === 'string')];
  if (!hook || !input || options.command === 'mutate') {
    const command =
      options.command === 'mutate' ? ['mutate'] : /^selftest\/(failed|vacuous)/.test(rule) ? ['selftest'] : [];
    const place = scope.length > 0 || !hook ? scope : [asPath(hook.script?.file ?? hook.wiring?.in.file ?? '.')];
    return line([PROGRAM, ...command, ...place]);
  }

  const setting = { ...input.scene, transcript: input.transcript, before: input.before };
  const shortForm = shortFormOf(input);
  const fire = line([
    ...[PROGRAM, 'fire', input.event, ...scope, '--hook', hook.id],
    ...(shortForm ?? ['--input', '-']),
    ...(JSON.stringify(setting) === '{}' ? [] : ['--scene', inertJson(setting)]),
    ...(rounds ? ['--rounds', String(rounds)] : []),
  ]);
  const command = shortForm ? fire : `printf %s ${quote(inertJson(input.fields))} | ${fire}`;
  return command.length > LONGEST ? line([PROGRAM, 'replay', id, ...scope]) : command;
}

function shortFormOf({ fields }: Input): string[] | undefined {
  const { tool_name, tool_input = {}, prompt, ...others } = fields;
  const { command, ...parameters } = tool_input;
  const isPlain = (text: unknown): text is string => typeof text === 'string' && /^(?!-)[^'\\\p{C}]+$/u.test(text);
  if (Object.keys(fields).length === 0) return [];
  if (Object.keys({ ...others, ...parameters }).length > 0) return undefined;
  if (tool_name === 'Bash' && isPlain(command) && prompt === undefined) return ['--bash', command];
  return !tool_name && isPlain(prompt) ? ['--prompt', prompt] : undefined;
}

/** With no single quote and no control character, no shell can take any of it for its own. */
function inertJson(value: unknown): string {
  const escaped = (character: string): string =>
    character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return JSON.stringify(value).replace(/['\p{C}]/gu, escaped);
}

function asPath(path: string): string {
  return path.startsWith('-') ? `./${path}` : path;
}

function line(words: string[]): string {
  return words.map(quote).join(' ');
}
