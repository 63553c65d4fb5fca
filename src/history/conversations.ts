import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { isObject } from '../protocol/shapes.ts';
import { isRejectedCall, namesOf, TOOL_NAMES } from '../protocol/tools.ts';
import { parseOrNothing } from '../support/json/parse.ts';
import { textAt, valueAt } from '../support/json/values.ts';
import { configFolder } from '../support/system/claude-folders.ts';
import { displayName, isWithin } from '../support/system/paths.ts';
import { attempt, causeOf, pathsIn, readText } from '../support/system/read.ts';
import { isFile, lstatOf } from '../support/system/stat.ts';
import { linesOf } from './lines.ts';
import type { Call, HistoryReport } from './types.ts';

/** Past this the client cuts a folder's name, and adds a hash. */
const LONGEST_NAME = 200;
/** A call is held back until this many more have come, since its result may yet show that no hook saw it. */
const CALLS_HELD = 50;
const REJECTIONS = ['<tool_use_error>InputValidationError', '<tool_use_error>Error: No such tool'];
/** A line without any of these is not parsed. */
const MARKS = ['"tool_use"', '"permissionMode"', ...REJECTIONS].map((text) => Buffer.from(text));
const TODAYS_NAMES = new Map(TOOL_NAMES.flatMap((tool) => namesOf(tool).map((name) => [name, tool])));

/** The client's records of a project's conversations. */
export class Conversations {
  readonly folder = join(configFolder(homedir()), 'projects');
  /** Some may turn out to be another project's, whose name starts the same. */
  readonly files: string[];
  filesRead = 0;
  /** Those with a call of their own. Subagents' files are not counted. */
  found = 0;
  skippedLines = 0;
  readonly problems: HistoryReport['problems'] = [];
  /** Each call so far, by its id: a resumed conversation repeats calls, and a subagent inherits the mode of one. */
  readonly #modeByCall = new Map<string, string | undefined>();

  constructor(readonly root: string) {
    const name = root.replace(/[^a-zA-Z\d]/g, '-').slice(0, LONGEST_NAME);
    const folders = pathsIn(this.folder).filter((folder) => `${basename(folder)}-`.startsWith(`${name}-`));
    this.files = folders.flatMap(recordsIn);
  }

  async *calls(signal?: AbortSignal): AsyncGenerator<Call> {
    for (const path of this.files) {
      try {
        yield* this.#callsIn(path, signal);
      } catch (error) {
        if (!(error instanceof Error && 'errno' in error)) throw error;
        this.problems.push({ file: displayName(path, this.root, homedir()), cause: causeOf(error) });
      }
      this.filesRead++;
    }
  }

  async *#callsIn(path: string, signal?: AbortSignal): AsyncGenerator<Call> {
    const { agent, startedBy = '' } = subagentOf(path);
    const held = new Map<string, Call>();
    let start: string | undefined;
    let permissionMode = this.#modeByCall.get(startedBy);
    let skipped = 0;
    const earlierCalls = this.#modeByCall.size;

    for await (const line of linesOf(path)) {
      signal?.throwIfAborted();
      if (line && isIdle(line) && (start !== undefined || !line.includes('"cwd"'))) continue;
      const record = line && parseOrNothing(line.toString());
      if (!isObject(record)) {
        skipped++;
        continue;
      }
      const cwd = textAt(record, 'cwd');
      if (start === undefined && cwd !== undefined) {
        start = cwd;
        if (!isWithin(start, this.root)) return;
      }
      permissionMode = textAt(record, 'permissionMode') ?? permissionMode;
      const around = { cwd, branch: textAt(record, 'gitBranch'), time: textAt(record, 'timestamp') };

      for (const block of blocksOf(record)) {
        if (isRejection(block)) held.delete(textAt(block, 'tool_use_id') ?? '');
        const call = record.type === 'assistant' && callOf(block);
        const id = textAt(block, 'id') ?? `${path} ${this.#modeByCall.size}`;
        if (!call || this.#modeByCall.has(id)) continue;
        this.#modeByCall.set(id, permissionMode);
        held.set(id, { ...call, ...around, permissionMode, agent });
      }
      for (const [id, call] of held) {
        if (held.size <= CALLS_HELD) break;
        held.delete(id);
        yield call;
      }
    }
    yield* held.values();
    if (!agent && this.#modeByCall.size > earlierCalls) this.found++;
    this.skippedLines += skipped;
  }
}

/** Subagents have files of their own, in folders below. Those come last. */
function recordsIn(folder: string): string[] {
  const paths = pathsIn(folder);
  const below = paths.filter((path) => lstatOf(path)?.isDirectory()).flatMap(recordsIn);
  return [...paths.filter((path) => path.endsWith('.jsonl') && isFile(path)), ...below];
}

/** For a subagent's file, the agent's type and the id of the call that started it. */
function subagentOf(path: string): { agent?: string; startedBy?: string } {
  if (!basename(path).startsWith('agent-')) return {};
  const about = parseOrNothing(attempt([], () => readText(path.replace(/jsonl$/, 'meta.json'))) ?? '');
  return { agent: textAt(about, 'agentType') ?? 'general-purpose', startedBy: textAt(about, 'toolUseId') };
}

/** Whether a line is blank, or looks whole and has nothing for us. */
function isIdle(line: Buffer): boolean {
  const end = line.subarray(-8).toString().trim();
  return end === '' || (end.endsWith('}') && !MARKS.some((mark) => line.includes(mark)));
}

function blocksOf(record: unknown): unknown[] {
  const content = valueAt(record, 'message.content');
  return Array.isArray(content) ? content : [];
}

function isRejection(block: unknown): boolean {
  return REJECTIONS.some((words) => textAt(block, 'content')?.startsWith(words));
}

function callOf(block: unknown): Call | undefined {
  if (!isObject(block) || block.type !== 'tool_use') return undefined;
  const { name, input } = block;
  if (typeof name !== 'string' || !isObject(input)) return undefined;
  const tool = TODAYS_NAMES.get(name) ?? name;
  return isRejectedCall({ tool_name: tool, tool_input: input }) ? undefined : { tool, input };
}
