import type { Limit, Read, Trace } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { projectRelative } from '../inputs/paths.ts';
import { sampleSetting, toolTemplate } from '../inputs/payload/templates.ts';
import { transcriptFor } from '../inputs/payload/transcript.ts';
import { variablesIn } from '../inputs/phantoms.ts';
import { formsOf } from '../inputs/plain.ts';
import type { Input } from '../inputs/types.ts';
import { SUBAGENT, withFields } from '../inputs/variations.ts';
import { objectIn } from '../protocol/shapes.ts';
import { isMcpTool } from '../protocol/tools.ts';
import type { Payload } from '../protocol/types.ts';
import { PROJECT, type Scene } from '../sandbox/types.ts';
import { ownWrites } from '../sandbox/writes.ts';
import { lineKey } from '../source/spots.ts';
import { valueAt, withValueAt } from '../support/json/values.ts';
import { distinct, groupBy } from '../support/lists.ts';
import type { Campaign } from './campaign.ts';
import { asksGitAboutFile, filesAskedAbout, withTrackedFile } from './changes.ts';
import { fileGoals, linkGoals } from './files.ts';
import type { Goal } from './goals.ts';
import { supply, untilReadable } from './goals.ts';
import { platformGoals } from './platform.ts';
import { goalsOfCalls } from './programs.ts';
import { usualFile } from './project-files.ts';
import { FEATURE_BRANCH, gitQuestions, inScene, outputsOf, slotsIn, withChange } from './slots.ts';
import { repeated } from './state.ts';

// Answers to what a hook asks of the world: files, variables, git, the transcript, other programs and earlier calls.

/** A hook that serves several agents tells them apart by these, and answers each in its own format. */
const OF_OTHER_AGENT = /^(CURSOR|COPILOT|CODEX|GEMINI|OPENCODE|WINDSURF|FACTORY|QWEN|KIRO)_/;
const SYSTEM_VARIABLE =
  /^(CLAUDE_(?!CODE_REMOTE)|NODE_|PYTHON|BASH|XDG_|LC_|GIT_|UV_|HOOK_TRACE)|^(IFS|TMP(DIR)?|TEMP|TERM|OSTYPE|USERPROFILE|HOME|(OLD)?PWD|[A-Z]*PATH)$|FILE$/;
const SWITCHES_OFF = /SKIP|DISABLE|BYPASS|QUIET|(^|_)(NO|OFF|CI)(_|$)/;
const OF_FOLDER = /(DIR|PATH|HOME|ROOT)$/;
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
    ...allAtOnce(reads, result, campaign),
    ...gitGoals(result, trace, campaign),
    ...goalsOfCalls(result, campaign),
    ...platformGoals(result, campaign),
    ...trace.limits.flatMap((limit) => limitGoals(limit, result, campaign)),
  ];
}

function answersTo(read: Read, result: RunResult, campaign: Campaign): Goal[] {
  const { input, payload } = result;
  if (read.kind === 'field') return read.name === 'payload' ? payloadGoals(read.keys, result) : keyGoals(read, result);
  if (read.kind === 'variable') {
    // Most variables for a folder only move something that the hook has a place for anyway.
    const rank = OF_FOLDER.test(read.name) ? 'spare' : 'sure';
    const goal = supply(`$${read.name}`, () => [withVariable(input, read.name)], rank);
    return isOwnVariable(read.name, campaign) ? [goal] : [];
  }
  if (read.name === payload.transcript_path || read.name === payload.agent_transcript_path) {
    const busy = (): Input[] => [
      { ...input, transcript: { text: transcriptFor(payload, 'busy', input.scene?.branch ?? 'main') } },
    ];
    return typeof input.transcript === 'object' ? [] : [supply(`transcript ${lineKey(read)}`, busy)];
  }
  return read.kind === 'link' ? linkGoals(read, result, campaign) : fileGoals(read, result, campaign);
}

function isOwnVariable(name: string, { model }: Campaign): boolean {
  const isOthers = SYSTEM_VARIABLE.test(name) || OF_OTHER_AGENT.test(name) || variablesIn(`$${name}`).length > 0;
  return /^[A-Z]/.test(name) && model.code.includes(name) && !isOthers;
}

function withVariable(input: Input, name: string): Input {
  return inScene(input, { env: { [name]: OF_FOLDER.test(name) ? PROJECT : sampleSetting(name) } });
}

/** A hook may read all its settings, or all parameters of an MCP tool, and go on only if none is missing. */
function allAtOnce(reads: Read[], { input, payload }: RunResult, campaign: Campaign): Goal[] {
  const variables = distinct(reads.flatMap(({ kind, name }) => (kind === 'variable' ? name : []))).filter(
    (name) => isOwnVariable(name, campaign) && !SWITCHES_OFF.test(name) && !OF_FOLDER.test(name),
  );
  const parameters = distinct(
    reads.flatMap((read) => (read.kind === 'field' && read.name === 'payload' ? [read.keys] : [])),
  ).filter((keys) => isMissingParameter(keys, payload));
  if (variables.length + parameters.length < 2) return [];
  const withAll = (): Input[] => [parameters.reduce(withParameter, variables.reduce(withVariable, input))];
  return [supply(`all of ${variables} ${parameters}`, withAll, 'blind')];
}

function isMissingParameter(keys: string[], payload: Payload): boolean {
  const isParameter = isMcpTool(payload.tool_name ?? '') && keys[0] === 'tool_input' && keys.length > 1;
  return isParameter && valueAt(payload, keys) === undefined;
}

function withParameter(input: Input, [, ...keys]: string[]): Input {
  return withFields(input, { tool_input: withValueAt(input.fields.tool_input, keys, `some ${keys.at(-1)}`) });
}

/** A key that made-up JSON lacks: that of the file which was read, or what a stub has printed. */
function keyGoals({ name: path, keys }: Read & { kind: 'field' }, result: RunResult): Goal[] {
  const { input } = result;
  const file = projectRelative(path);
  const write = (text: string): Input => inScene(input, { files: { [file]: text } });
  const texts = [{ name: file, text: input.scene?.files?.[file] ?? '', with: write }, ...outputsOf(input)];
  return texts.flatMap(({ name, text, with: withText }) => {
    const json = objectIn(text);
    if (!json || valueAt(json, keys) !== undefined) return [];
    const having =
      (...values: unknown[]) =>
      (): Input[] =>
        values.flatMap((value) => withText(JSON.stringify(withValueAt(json, keys, value))) ?? []);
    const key = `key ${name} ${keys}`;
    const word = `some-${keys.at(-1)}`;
    return [
      untilReadable(key, result, having(word, 1, {}, [{}])),
      ...(result.trace?.limits.length ? [supply(`${key} as a number`, having(100), 'blind')] : []),
      supply(`${key} of another type`, having(true, {}, 100, [word], [{}]), 'spare'),
    ];
  });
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
  if (isMissingParameter(keys, payload)) return [supply(key, () => [withParameter(input, keys)])];
  const optional = tool ? [SUBAGENT, ...(toolTemplate(tool).optional ?? []).map((tool_input) => ({ tool_input }))] : [];
  const form = [...optional, ...formsOf(input.event)].find((fields) => valueAt(fields, keys) !== undefined);
  return form ? [supply(key, () => [withFields(input, form)])] : [];
}

function gitGoals(result: RunResult, trace: Trace, { project }: Campaign): Goal[] {
  const { input } = result;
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
            ...[usualFile(project), ...filesAskedAbout(trace, project.root)].map((file) =>
              withChange(result, file, 'sample\n'),
            ),
          ],
    commits: () => [
      inScene(input, { committed: { [usualFile(project)]: 'sample\n' } }),
      withChange(result, usualFile(project), 'sample\n'),
    ],
    branch: () => [inScene(input, { branch: FEATURE_BRANCH })],
    worktree: () => [inScene(input, { worktree: 'feature/linked' })],
  };
  const tracked = supply(`git file ${where}`, () => withTrackedFile(result, project));
  return [
    ...gitQuestions(trace).map((question) => supply(`git ${question} ${where}`, answers[question])),
    ...(asksGitAboutFile(result) ? [tracked] : []),
  ];
}

/** Whatever the number may have counted, more of it: earlier calls, characters, lines, words, changed files, or an exit code. */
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
  // The number may be the exit code of the program before it. Stubs have tried 0 and 1.
  const [program = ''] =
    trace?.programs.findLast((call) => call.path === test.path && call.line <= test.line)?.argv ?? [];
  const stub = input.scene?.programs?.[program];
  const isStatus = stub && stub.exit === value && limit > 1 && limit < 126;
  const inputs = (): Input[] => [
    ...(isStatus ? [inScene(input, { programs: { [program]: { ...stub, exit: limit } } })] : []),
    ...(keepsState ? [repeated(input, count)] : []),
    ...grown().slice(0, 3),
    ...(changes ? [inScene(input, staged())] : []),
  ];
  const isMet = (other: RunResult): boolean =>
    other.trace?.limits.some((one) => lineKey(one) === lineKey(test) && (one.value ?? 0) > limit) ?? false;
  return [{ ...supply(`limit ${lineKey(test)}`, inputs), isMet }];
}
