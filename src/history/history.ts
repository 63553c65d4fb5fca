import { hash } from 'node:crypto';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { CheckOptions } from '../engine/options.ts';
import { commitId } from '../engine/scope/copy-commit.ts';
import { findScope, type Scope } from '../engine/scope/scope.ts';
import { QUICK_SEED, withSession } from '../engine/session.ts';
import { displayName } from '../support/system/paths.ts';
import { realPath } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { Conversations } from './conversations.ts';
import { Guards, isGuard } from './guards.ts';
import { inputMaker } from './inputs.ts';
import { oldTree } from './old-tree.ts';
import { type Counter, Tally } from './tally.ts';
import type { HistoryProgress, HistoryReport } from './types.ts';

/** Calls that are read ahead of the oldest that has no answer yet. They keep all jobs busy, and bound the memory. */
const CALLS_AHEAD = 128;

export interface HistoryOptions extends Pick<CheckOptions, 'cwd' | 'paths' | 'user' | 'jobs' | 'warm' | 'signal'> {
  /** A git ref. Only the calls that its guards treat otherwise are listed. */
  against?: string;
  onCall?(progress: HistoryProgress): void;
}

/** Sends the tool calls of the project's past conversations to its guards. */
export async function history(options: HistoryOptions): Promise<HistoryReport> {
  const { against, paths = [], cwd = '.', user } = options;
  const scope = findScope(options);
  const { project } = scope;
  const commit = against === undefined ? undefined : commitId(project.root, against);
  if (against !== undefined && !commit)
    throw new UserError(`--against: git knows no commit "${against}" here. In a shallow clone, fetch it first.`);
  if (!commit && !scope.listed.some(isGuard))
    throw new UserError('No guards: no hook here is wired to PreToolUse or PermissionRequest.');
  const conversations = new Conversations(project.root);
  if (conversations.files.length === 0) throw noCalls(conversations);

  const named = paths.map((path) => realPath(resolve(cwd, path)));
  const old = commit ? await oldTree(project, commit, named, user) : undefined;
  try {
    const report = await withGuards(scope, named, options, (guards) => {
      if (!old) return send(conversations, options, guards);
      return withGuards({ ...scope, project: old.project }, old.named, options, (oldGuards) =>
        send(conversations, options, guards, oldGuards),
      );
    });
    if (report.calls === 0) throw noCalls(conversations);
    return { ...report, against: commit };
  } finally {
    old?.remove();
  }
}

function withGuards<T>(
  scope: Scope,
  named: string[],
  options: HistoryOptions,
  use: (guards: Guards) => Promise<T>,
): Promise<T> {
  return withSession(scope, { ...options, seed: QUICK_SEED }, (session) => use(new Guards(session, named)));
}

/** Answers are counted in the order of the calls, so the number of jobs changes nothing in the report. */
async function send(
  conversations: Conversations,
  { signal, onCall }: HistoryOptions,
  guards: Guards,
  oldGuards?: Guards,
): Promise<HistoryReport> {
  const inputOf = inputMaker(conversations.root);
  const tally = new Tally();
  const countersByCall = new Map<string, Counter[]>();
  const waiting: (() => Promise<void>)[] = [];
  let calls = 0;

  for await (const call of conversations.calls(signal)) {
    const input = inputOf(call);
    const key = hash('sha1', JSON.stringify(input), 'base64');
    const asked = countersByCall.has(key) ? undefined : Promise.all([guards.ask(input), oldGuards?.ask(input)]);
    if (asked) countersByCall.set(key, []);
    // A failure is thrown when the call's turn comes.
    asked?.catch(() => {});
    waiting.push(async () => {
      if (asked) countersByCall.set(key, tally.countersFor(input, ...(await asked)));
      for (const counter of countersByCall.get(key) ?? []) count(counter, call.time);
      onCall?.({ calls: ++calls, filesRead: conversations.filesRead, files: conversations.files.length });
    });
    if (waiting.length > CALLS_AHEAD) await waiting.shift()?.();
  }
  for (const finish of waiting) await finish();

  return {
    version: 1,
    sandbox: guards.backend,
    conversations: conversations.found,
    calls,
    distinctCalls: countersByCall.size,
    judgedCalls: tally.judged.count,
    skippedLines: conversations.skippedLines,
    decisions: tally.decisions,
    notJudged: tally.notJudged,
    problems: conversations.problems,
  };
}

function count(counter: Counter, time: string | undefined): void {
  counter.count++;
  if (time && time > (counter.time ?? '')) counter.time = time;
}

function noCalls({ folder, root, problems }: Conversations): UserError {
  const lines = [
    `No tool calls: ${displayName(folder, root, homedir())} has no conversation with one that started in this project.`,
    ...problems.map(({ file, cause }) => `${file}: ${cause}`),
  ];
  return new UserError(lines.join('\n'));
}
