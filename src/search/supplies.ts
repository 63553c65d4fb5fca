import { existsSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { shebangOf } from '../discover/scripts/language.ts';
import { hasChoked } from '../exec/reading/words.ts';
import type { Limit, ProgramCall, Read, Trace } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import { sampleText, toolTemplate } from '../inputs/payload/templates.ts';
import { transcriptFor } from '../inputs/payload/transcript.ts';
import { variablesIn } from '../inputs/phantoms.ts';
import { formsOf } from '../inputs/plain.ts';
import type { Input } from '../inputs/types.ts';
import { SUBAGENT, withFields } from '../inputs/variations.ts';
import { objectIn } from '../protocol/shapes.ts';
import { isMcpTool } from '../protocol/tools.ts';
import { NETWORK_PROGRAMS } from '../sandbox/outward.ts';
import { stubScript } from '../sandbox/scene.ts';
import type { Scene, Stub } from '../sandbox/types.ts';
import { ownWrites } from '../sandbox/writes.ts';
import { lineKey } from '../source/spots.ts';
import { valueAt, withValueAt } from '../support/json/values.ts';
import { distinct, groupBy } from '../support/lists.ts';
import { statOf } from '../support/system/stat.ts';
import type { Campaign } from './campaign.ts';
import type { Goal } from './goals.ts';
import { filesForPathspecs } from './pathspecs.ts';
import { gitQuestions, inScene, STAGED_FILE, slotsIn, withStaged } from './slots.ts';

// Answers to what a hook asks of the world: files, variables, git, the transcript, other programs and earlier calls.

/** Linters, test runners and builds. They are slow, and in a fresh clone they fail for reasons of their own. */
const CHECKERS = new Set(
  `npm npx pnpm yarn bunx tsc eslint prettier biome oxlint jest vitest pytest ruff black isort mypy pyright flake8 pylint
  poetry cargo rustfmt go gofmt golangci-lint make just gradle mvn dotnet swift swiftlint rubocop bundle composer shellcheck
  terraform mix dart flutter uv uvx bun`.split(/\s+/),
);
/** A stub cannot do the work of these, so a hook that lacks one is not run. */
export const INTERPRETERS = /^(jq|yq|git|python[\d.]*|node|deno|ruby|perl|php|pwsh|powershell|(ba|z)?sh)$/;
export const PASSES: Stub = { exit: 0, output: '' };
const FAILS: Stub = { exit: 1, output: 'src/sample.ts:3:7: error E101: unused name "count"\nFAILED: 1 error\n' };

/** A hook that serves several agents tells them apart by these, and answers each in its own format. */
const OF_OTHER_AGENT = /^(CURSOR|COPILOT|CODEX|GEMINI|OPENCODE|WINDSURF|FACTORY|QWEN|KIRO)_/;
const SYSTEM_VARIABLE =
  /^(CLAUDE_(?!CODE_REMOTE)|NODE_|PYTHON|BASH|XDG_|LC_|GIT_|UV_|HOOK_TRACE)|^(IFS|TMP(DIR)?|TEMP|TERM|OSTYPE|USERPROFILE)$|(DIR|PATH|FILE|HOME|ROOT)$/;
const MACHINERY =
  /(^|\/)(\.git(\/(HEAD|config|index|refs|objects).*)?|\.gitconfig|settings(\.local)?\.json)$|(^|\/)(node_modules|\.venv|\.\.)\//;
/** Of the files that one line asks for. A hook that walks up the folders would have no end of them. */
const MOST_FILES_A_LINE = 12;
const MOST_STEPS = 30;
const MOST_BYTES = 2 * 1024 * 1024;

export function supplyGoals(result: RunResult, campaign: Campaign): Goal[] {
  const { trace } = result;
  if (!trace) return [];
  const reads = groupBy(trace.reads, lineKey).flatMap((some) => some.slice(0, MOST_FILES_A_LINE));
  return [
    ...reads.flatMap((read) => answersTo(read, result, campaign)),
    ...gitGoals(result, trace),
    ...trace.programs.flatMap((call) => programGoals(call, result, campaign)),
    ...trace.limits.flatMap((limit) => limitGoals(limit, result, campaign)),
  ];
}

/** A program that a stub should replace in all further runs. */
export function needsStub(call: ProgramCall, campaign: Campaign): boolean {
  const [name = ''] = call.argv;
  return (
    !call.asked && /^\w[\w.+-]*$/.test(name) && (call.missing || CHECKERS.has(name)) && canBeStubbed(call, campaign)
  );
}

function canBeStubbed({ argv }: ProgramCall, { hook, model }: Campaign): boolean {
  const name = basename(argv[0] ?? '');
  const startsOwnCode = model.files.some(
    ({ path, language }) => path && language !== 'data' && argv.some((word) => basename(word) === basename(path)),
  );
  const launchers = hook.script
    ? [...shebangOf(hook.script.source), ...hook.script.runner, ...(hook.wiring?.programs ?? [])]
    : [];
  return !INTERPRETERS.test(name) && !startsOwnCode && !launchers.includes(name);
}

function supply(key: string, inputs: () => Input[], rank: Goal['rank'] = 'sure'): Goal {
  return { key, rank, inputs };
}

/** The next form is tried only if the hook could not read this one. */
function untilReadable(key: string, parent: RunResult, inputs: () => Input[]): Goal {
  const errors = ({ trace }: RunResult): number => trace?.errors.length ?? 0;
  return {
    ...supply(key, inputs),
    isMet: (result) => !hasChoked(result) && errors(result) <= Math.max(0, errors(parent) - 1),
  };
}

function answersTo(read: Read, result: RunResult, campaign: Campaign): Goal[] {
  const { input, payload } = result;
  if (read.kind === 'field') return read.name === 'payload' ? payloadGoals(read.keys, result) : keyGoals(read, result);
  if (read.kind === 'variable') {
    const isOwn =
      /^[A-Z]/.test(read.name) && campaign.model.code.includes(read.name) && !SYSTEM_VARIABLE.test(read.name);
    const goal = supply(`$${read.name}`, () => [inScene(input, { env: { [read.name]: '1' } })]);
    return isOwn && !OF_OTHER_AGENT.test(read.name) && variablesIn(`$${read.name}`).length === 0 ? [goal] : [];
  }
  if (read.name === payload.transcript_path || read.name === payload.agent_transcript_path) {
    const busy = (): Input[] => [
      { ...input, transcript: { text: transcriptFor(payload, 'busy', input.scene?.branch ?? 'main') } },
    ];
    return typeof input.transcript === 'object' ? [] : [supply(`transcript ${lineKey(read)}`, busy)];
  }
  return fileGoals(read, result, campaign);
}

function fileGoals(read: Read, result: RunResult, { project, hook, model, setup }: Campaign): Goal[] {
  const { input, execution, payload } = result;
  const path =
    read.kind === 'folder' ? `${read.name}/sample.txt` : read.name.replaceAll('**/', '').replace(/\*+/g, 'sample');
  const asked = projectRelative(read.name);
  const name = projectRelative(path);
  const isPlaceable = /^(@HOME@\/|\/tmp\/|[^/@])/.test(name) && !MACHINERY.test(name) && name.length < 200;
  const root = hook.wiring?.projectDir ?? project.root;
  const held = Object.keys(stage({ ...input, transcript: 'missing' }, root).scene.files ?? {});
  const overlaps = held.some(
    (other) => `${other}/`.startsWith(`${asked}/`) || `${name}/`.startsWith(`${other}/`) || other === name,
  );
  if (!isPlaceable || overlaps || model.files.some((file) => file.path === join(root, asked))) return [];

  const isNamedByCall = JSON.stringify(payload.tool_input ?? {}).includes(basename(path));
  const key = `file ${lineKey(read)} ${name.replace(/\d+/g, '')}`;
  // What the hook keeps for itself must be as it wrote it.
  if (execution.written.some((one) => `${one.path}/`.startsWith(`${asked}/`)))
    return input.before ? [] : [supply(key, () => [repeated(input, 1)])];

  const texts = /\.jsonl?$/.test(name)
    ? ['{}\n']
    : distinct([extname(name) ? sampleText(name, 1) : '1\n', '{}\n', '1\n']);
  const files = (): Input[] => texts.map((text) => inScene(input, { files: { [name]: text } }));
  const onDisk = read.kind !== 'glob' && !/^[/@]/.test(asked) ? statOf(join(root, asked)) : undefined;
  if (onDisk) return onDisk.isFile() ? [supply(key, () => files().slice(0, 1), 'spare')] : [];
  const earlier = (): Input[] =>
    setup.peers
      .writersOf(path)
      .slice(0, 2)
      .map((step) => ({ ...input, before: [...(input.before ?? []), step] }));
  return [...(isNamedByCall ? [] : [supply(`${key} by another hook`, earlier)]), untilReadable(key, result, files)];
}

function repeated(input: Input, times: number): Input {
  return { ...input, before: Array(times).fill({ event: input.event, fields: input.fields }) };
}

/** A key that a made-up JSON file lacks. */
function keyGoals({ name: path, keys }: Read & { kind: 'field' }, result: RunResult): Goal[] {
  const { input } = result;
  const name = projectRelative(path);
  const json = objectIn(input.scene?.files?.[name] ?? '');
  if (!json || valueAt(json, keys) !== undefined) return [];
  const having =
    (...values: unknown[]) =>
    (): Input[] =>
      values.map((value) => inScene(input, { files: { [name]: JSON.stringify(withValueAt(json, keys, value)) } }));
  const key = `key ${name} ${keys}`;
  const word = `some-${keys.at(-1)}`;
  return [
    untilReadable(key, result, having(word, 1, {}, [{}])),
    supply(`${key} of another type`, having({}, true, 100, [word], [{}]), 'spare'),
  ];
}

/** A flag the other way, or a field that the client sends only at times. */
function payloadGoals(keys: string[], { input, payload }: RunResult): Goal[] {
  const [top = ''] = keys;
  const value = valueAt(payload, keys);
  const having = (other: unknown): Input =>
    withFields(input, { [top]: withValueAt(payload[top], keys.slice(1), other) });
  const key = `field ${payload.tool_name} ${keys} ${value}`;
  if (typeof value === 'boolean') return [supply(key, () => [having(!value)])];
  if (value !== undefined) return [];
  const tool = payload.tool_name;
  if (tool && isMcpTool(tool) && top === 'tool_input' && keys.length > 1)
    return [supply(key, () => [having(`some ${keys.at(-1)}`)])];
  const optional = tool ? [SUBAGENT, ...(toolTemplate(tool).optional ?? []).map((tool_input) => ({ tool_input }))] : [];
  const form = [...optional, ...formsOf(input.event)].find((fields) => valueAt(fields, keys) !== undefined);
  return form ? [supply(key, () => [withFields(input, form)])] : [];
}

function gitGoals({ input }: RunResult, trace: Trace): Goal[] {
  const where = trace.programs
    .filter(({ argv }) => argv[0] === 'git')
    .map(lineKey)
    .at(-1);
  const answers = {
    changes: () =>
      input.scene?.staged
        ? []
        : [
            inScene(input, { dirty: true }),
            ...[STAGED_FILE, ...filesForPathspecs(trace)].map((file) => withStaged(input, file, 'sample\n')),
          ],
    branch: () => [inScene(input, { branch: 'feature/parser' })],
    worktree: () => [inScene(input, { worktree: 'feature/linked' })],
  };
  return gitQuestions(trace).map((question) => supply(`git ${question} ${where}`, answers[question]));
}

function programGoals(call: ProgramCall, { input }: RunResult, campaign: Campaign): Goal[] {
  const [name = ''] = call.argv;
  const key = `program ${lineKey(call)} ${name}`;
  if (name === '>') return [];
  if (call.asked && !call.missing)
    return [supply(`${key} missing`, () => [inScene(input, { without: [name] })], 'spare')];
  const isWanted = call.missing || CHECKERS.has(basename(name)) || NETWORK_PROGRAMS.includes(name);
  if (!isWanted || !canBeStubbed(call, campaign)) return [];
  const file = projectRelative(absolutePath(name));
  const isPlaceable = !/^[/@]/.test(file) && !existsSync(join(campaign.project.root, file));
  const sceneWith = (stub: Stub): Scene[] => {
    if (/^\w[\w.+-]*$/.test(name)) return [{ programs: { [name]: stub } }];
    return isPlaceable ? [{ files: { [file]: stubScript(stub) } }] : [];
  };
  const stubs = NETWORK_PROGRAMS.includes(name) ? [FAILS, { exit: 0, output: 'some answer\n' }] : [PASSES, FAILS];
  return [supply(key, () => stubs.flatMap(sceneWith).map((scene) => inScene(input, scene)))];
}

/** Whatever the number may have counted, more of it: earlier calls, characters, lines, words or changed files. */
function limitGoals(test: Limit, result: RunResult, campaign: Campaign): Goal[] {
  const { value, limit } = test;
  const { input, execution, trace } = result;
  const count = Math.floor(limit) + 1;
  if (limit < 1 || (value ?? 0) > limit || count * 2 > MOST_BYTES) return [];
  const grown = (): Input[] =>
    slotsIn(result, campaign).flatMap((slot) => {
      const { text, kind } = slot;
      const [joint, filler] = kind === 'content' ? ['\n', 'x\n'] : [' ', 'x '];
      const sizes = [text.length, text.trim().split(joint).length, text.split(joint).length];
      const isMeasured = value === undefined ? slot.isLikely || slot.file : sizes.includes(value);
      if (/^\d+\s*$/.test(text) && Number(text) === (value ?? Number(text))) return slot.with(String(count)) ?? [];
      const longer = (text.trimEnd() + joint + filler.repeat(count)).replace(/ $/, '');
      return isMeasured && !slot.options && kind !== 'path' ? (slot.with(longer) ?? []) : [];
    });
  const keepsState = ownWrites(execution.written).length > 0 && count <= MOST_STEPS;
  const changes = trace && gitQuestions(trace).includes('changes') && count <= MOST_STEPS * 4;
  const staged = (): Scene => ({
    staged: Object.fromEntries(Array.from({ length: count }, (_, index) => [`src/sample-${index}.txt`, 'sample\n'])),
  });
  const inputs = (): Input[] => [
    ...(keepsState ? [repeated(input, count)] : []),
    ...grown().slice(0, 3),
    ...(changes ? [inScene(input, staged())] : []),
  ];
  const isMet = (other: RunResult): boolean =>
    other.trace?.limits.some((one) => lineKey(one) === lineKey(test) && (one.value ?? 0) > limit) ?? false;
  return [{ ...supply(`limit ${lineKey(test)}`, inputs), isMet }];
}
