import { basename, extname } from 'node:path';
import { omit } from 'es-toolkit';
import type { Read, Trace } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { PERMISSION_MODES } from '../inputs/arbitraries.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import { plainInput } from '../inputs/plain.ts';
import { kindsFor, slotsOf, subjectOf, subjectsOf, withSubject } from '../inputs/subjects.ts';
import type { Input, Subject } from '../inputs/types.ts';
import { withFields } from '../inputs/variations.ts';
import { CALLER_INPUT, COMMON_INPUT, factsOf } from '../protocol/events.ts';
import { objectIn } from '../protocol/shapes.ts';
import { isMcpTool, TOOL_NAMES } from '../protocol/tools.ts';
import { dirtyFiles } from '../sandbox/git/dirty-files.ts';
import type { Scene } from '../sandbox/types.ts';
import { PROJECT } from '../sandbox/types.ts';
import { overlay, withValueAt } from '../support/json/values.ts';
import { distinct } from '../support/lists.ts';
import { isWithin } from '../support/system/paths.ts';
import { applyEdits } from '../support/text/spans.ts';
import type { Campaign } from './campaign.ts';
import { changeableFile, fileToChange } from './changes.ts';

/** A text of a test case that the search may change: a field, a file's content, a variable, the branch. */
export interface Slot {
  /** The same in every test case that has it. */
  name: string;
  kind: Subject['kind'] | 'word';
  text: string;
  /** All the values that it can take, where they are few. */
  options?: string[];
  /** The file that it is part of. */
  file?: string;
  /** Where a test's subject cannot be seen, it is likely to be this. */
  isLikely?: boolean;
  with(text: string): Input | undefined;
}

const BRANCH_NAME = /^(?!.*(\.\.|\/\/|\/\.|\.lock$|^main\/|^HEAD$))\w[\w./-]*\w$/;
/** `HEAD~1`, or a range such as `origin/main...HEAD`. */
const EARLIER_COMMIT = /^HEAD[~^]|[\w}]\.{2,3}(HEAD)?$/;
export const FEATURE_BRANCH = 'feature/parser';

export function slotsIn(result: RunResult, campaign: Campaign): Slot[] {
  const { input } = result;
  return [
    ...payloadSlots(result, campaign),
    ...Object.entries(input.scene?.env ?? {}).map(
      ([name, text]): Slot => ({
        name: `$${name}`,
        kind: 'word',
        text,
        with: (value) => inScene(input, { env: { [name]: value } }),
      }),
    ),
    ...fileSlots(result, campaign),
    ...gitSlots(result, campaign),
    ...transcriptSlots(result),
    ...earlierSlots(input),
    ...outputsOf(input).flatMap(partsOf),
  ];
}

/** What each stub prints. */
export function outputsOf(input: Input): Slot[] {
  return Object.entries(input.scene?.programs ?? {}).map(([name, stub]) => ({
    name: `${name} ${stub.exit}`,
    kind: 'output',
    text: stub.output,
    with: (text) => inScene(input, { programs: { [name]: { ...stub, output: text } } }),
  }));
}

/** JSON has a slot for each value. */
function partsOf(whole: Slot): Slot[] {
  const json = objectIn(whole.text);
  if (!json) return [whole];
  return leavesOf(json).map(([keys, value]) => ({
    name: `${whole.name} ${keys}`,
    kind: 'word',
    text: value,
    file: whole.file,
    with: (other) =>
      whole.with(JSON.stringify(withValueAt(json, keys, /^(true|false|\d+)$/.test(other) ? JSON.parse(other) : other))),
  }));
}

/** The input with more in its scene. Files, variables and programs are made up, so a crash on them is not the hook's fault. */
export function inScene(input: Input, more: Scene): Input {
  const scene = overlay({ ...input.scene }, { ...more }) as Scene;
  const invented = input.invented || Boolean((more.files && !more.staged) || more.links || more.env || more.programs);
  return { ...input, scene, ...(invented && { invented }) };
}

/** The file is staged and changed once more, and committed first if git was asked about commits. So every diff shows it. */
export function withChange({ input, trace }: RunResult, name: string, text: string): Input {
  const { staged = {}, files = {} } = input.scene ?? {};
  const scene = { ...omit({ ...input.scene }, ['committed', 'staged']), files: omit(files, Object.keys(staged)) };
  const times = (count: number): Record<string, string> => ({ [name]: text.repeat(count) });
  const revisions = gitWords(trace).filter((word) => EARLIER_COMMIT.test(word));
  // Only another branch can be ahead of main.
  const branch = revisions.some((word) => word.startsWith('main.')) && { branch: scene.branch ?? FEATURE_BRANCH };
  const change =
    revisions.length > 0
      ? { committed: times(1), staged: times(2), files: times(3), ...branch }
      : { staged: times(1), files: times(2) };
  return inScene({ ...input, scene }, change);
}

function payloadSlots({ input, payload }: RunResult, { tools, event }: Campaign): Slot[] {
  const kinds = new Map(
    Object.entries(slotsOf(event, payload.tool_name)).map(([kind, path]) => [path, kind as Subject['kind']]),
  );
  const { matcher } = factsOf(event);
  const closed: Record<string, string[] | undefined> = {
    permission_mode: ['default', ...PERMISSION_MODES],
    ...(matcher?.values && { [matcher.field]: matcher.values }),
  };
  return leavesOf(payload).map(([keys, text]): Slot => {
    const [name, top = ''] = [keys.join('.'), keys[0]];
    const kind = kinds.get(name);
    if (kind)
      return {
        name,
        kind,
        text,
        isLikely: true,
        with: (value) => inLastTurn(withSubject(input, value, kind), text, value),
      };
    if (name === 'tool_name')
      return {
        name,
        kind: 'word',
        text,
        options: isMcpTool(text) ? undefined : tools,
        with: (tool) => throughTool(input, tool),
      };
    if (name === 'cwd')
      return {
        name,
        kind: 'path',
        text,
        with: (path) => (path.startsWith(`${PROJECT}/`) ? inScene(input, { cwd: projectRelative(path) }) : undefined),
      };
    // The rest of a response follows from the call.
    const isFixed =
      top === 'tool_response' || top === 'tool_use_id' || (COMMON_INPUT.includes(top) && !CALLER_INPUT.includes(top));
    const isFree = isMcpTool(payload.tool_name ?? '') && top === 'tool_input';
    return {
      name,
      kind: isFree ? 'prompt' : 'word',
      text,
      isLikely: isFree,
      options: closed[name] ?? (isFixed ? [] : undefined),
      with: (value) => withFields(input, { [top]: withValueAt(payload[top], keys.slice(1), value) }),
    };
  });
}

/** A transcript ends with what the payload says, and a hook may read it in either place. */
function inLastTurn(input: Input, old: string, value: string): Input {
  const text = typeof input.transcript === 'object' ? input.transcript.text : '';
  const start = text.lastIndexOf(JSON.stringify(old));
  const edit = { start, end: start + JSON.stringify(old).length, text: JSON.stringify(value) };
  return start < 0 ? input : { ...input, transcript: { text: applyEdits(text, [edit]) } };
}

function throughTool(input: Input, tool: string): Input | undefined {
  if (!TOOL_NAMES.includes(tool) && !isMcpTool(tool)) return undefined;
  const carried = subjectsOf(input).filter(({ kind }) => kindsFor(input.event, tool).includes(kind));
  const { tool_name, tool_input, tool_response, ...others } = input.fields;
  const plain = { ...input, fields: { ...others, ...plainInput(input.event, tool).fields } };
  return carried.reduce<Input>((call, { kind, text }) => withSubject(call, text, kind), plain);
}

/** The files that the hook reads and that a scene may hold. */
function fileSlots({ input, payload, trace }: RunResult, campaign: Campaign): Slot[] {
  const held = stage({ ...input, transcript: 'missing' }, campaign.project.root).scene.files ?? {};
  const madeUp = Object.keys(input.scene?.files ?? {}).map((name) => absolutePath(name));
  const filesOf = ({ kind, name }: Read): string[] => {
    if (kind === 'file') return [name];
    return kind === 'folder' || kind === 'glob'
      ? madeUp.filter((path) => isWithin(path, name.replace(/\/[^/]*\*.*/, '')))
      : [];
  };
  const paths = distinct(trace?.reads.flatMap(filesOf) ?? []);
  const edited = subjectsOf({ ...input, fields: payload }).find(({ kind }) => kind === 'path')?.text;
  return paths.flatMap((file): Slot[] => {
    const name = projectRelative(file);
    const text = held[name];
    if (text === undefined || input.scene?.staged?.[name] !== undefined) return [];
    // What a call has just written is what the file holds.
    if (
      file === edited &&
      input.event === 'PostToolUse' &&
      kindsFor(input.event, payload.tool_name).includes('content')
    )
      return [
        { name: 'the edited file', kind: 'content', text, file, with: (value) => withSubject(input, value, 'content') },
      ];
    const write = (content: string): Input => inScene(input, { files: { [name]: content } });
    const label = file === edited ? 'the named file' : name;
    return partsOf({ name: label, kind: 'content', text, file, with: write });
  });
}

function gitSlots(result: RunResult, { project }: Campaign): Slot[] {
  const { input, trace } = result;
  const asked = trace ? gitQuestions(trace) : [];
  const [[name, text] = [fileToChange(result, project), 'sample\n']] = Object.entries(
    input.scene?.committed ?? input.scene?.staged ?? {},
  );
  const changed = input.scene?.dirty ? [name, ...Object.keys(dirtyFiles.changed)] : [name];
  const changes: Slot[] = [
    ...changed.map(
      (one, index): Slot => ({
        name: 'a changed file',
        kind: 'path',
        text: absolutePath(one),
        isLikely: index === 0,
        with: (path) => {
          const file = changeableFile(path, project.root);
          return file ? withChange(result, file, text) : undefined;
        },
      }),
    ),
    {
      name: `a change to ${extname(name)}`,
      kind: 'content',
      text,
      file: absolutePath(name),
      isLikely: true,
      with: (value) => withChange(result, name, value),
    },
  ];
  const branch: Slot = {
    name: 'the branch',
    kind: 'word',
    text: input.scene?.branch ?? 'main',
    isLikely: true,
    with: (value) => {
      const named = value.replace(/[/.-]$/, '$&1');
      return BRANCH_NAME.test(named) ? inScene(input, { branch: named }) : undefined;
    },
  };
  return [...(asked.includes('changes') ? changes : []), ...(asked.includes('branch') ? [branch] : [])];
}

/** The file that another hook has heard of, and may have noted. That hook gets no commands, since it has had no canaries. */
function earlierSlots(input: Input): Slot[] {
  const { before = [] } = input;
  return before.flatMap((step, index): Slot[] => {
    const { kind, text = '' } = subjectOf(step) ?? {};
    const change = (path: string): Input => ({
      ...input,
      before: before.with(index, { ...step, fields: withSubject(step, path).fields }),
    });
    return step.hook && kind === 'path' ? [{ name: `step ${index}`, kind, text, isLikely: true, with: change }] : [];
  });
}

function gitWords(trace: Trace | undefined): string[] {
  return trace?.programs.flatMap(({ argv }) => (basename(argv[0] ?? '') === 'git' ? argv : [])) ?? [];
}

export function gitQuestions(trace: Trace): ('changes' | 'commits' | 'branch' | 'worktree')[] {
  const words = gitWords(trace);
  const asks = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  return [
    ...(asks(/^(status|diff(-index|-files)?|ls-files)$/) ? (['changes'] as const) : []),
    ...(asks(/^(log|rev-list|cherry)$/) && asks(EARLIER_COMMIT) ? (['commits'] as const) : []),
    ...(asks(/^(branch|symbolic-ref|--abbrev-ref)$/) ? (['branch'] as const) : []),
    ...(asks(/^(worktree|--git-(common-)?dir)$/) ? (['worktree'] as const) : []),
  ];
}

/** What the user, the model and its tools have said in a transcript that the search has supplied. */
function transcriptSlots({ input, payload }: RunResult): Slot[] {
  if (typeof input.transcript !== 'object') return [];
  const lines = input.transcript.text.split('\n');
  const kinds: Record<string, Slot['kind']> = {
    command: 'command',
    file_path: 'path',
    name: 'word',
    text: 'output',
    content: 'prompt',
    new_string: 'content',
  };
  return lines.flatMap((line, index) => {
    const entry = objectIn(line);
    return leavesOf(entry?.message).flatMap(([keys, text]): Slot[] => {
      const kind = kinds[keys.at(-1) ?? ''];
      const change = (value: string): Input => {
        const changed = JSON.stringify(withValueAt(entry, ['message', ...keys], value));
        return { ...input, transcript: { text: lines.with(index, changed).join('\n') } };
      };
      return kind
        ? [{ name: `transcript ${index} ${keys}`, kind, text, file: String(payload.transcript_path), with: change }]
        : [];
    });
  });
}

function leavesOf(value: unknown, keys: string[] = []): [string[], string][] {
  if (typeof value === 'string') return [[keys, value]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...keys, key]));
}
