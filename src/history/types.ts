import type { JsonObject } from '../protocol/types.ts';
import type { Backend } from '../sandbox/types.ts';
import type { Action } from './answers.ts';

/** A tool call of a past conversation, with its surroundings. Paths are the machine's. */
export interface Call {
  tool: string;
  input: JsonObject;
  cwd?: string;
  branch?: string;
  permissionMode?: string;
  /** The type of the subagent that made it. */
  agent?: string;
  time?: string;
}

/** One way in which a guard acts, with the calls that meet it. */
export interface HistoryDecision {
  action: Action;
  /** With `--against`: what the commit's guards did. For calls that pass today, the rest describes the old guard. */
  was?: Action;
  hook: string;
  /** Where its pattern, its words or its exit stand, if the guard can be traced. */
  file?: string;
  line?: number;
  /** What the guard said of the first call. */
  reason?: string;
  count: number;
  /** Those that read the same are one entry. The most frequent come first. */
  calls: ListedCall[];
}

export interface ListedCall {
  tool: string;
  /** The command, path or URL, shortened, and without what looks like a secret. */
  text: string;
  count: number;
  /** When it was last made. */
  time?: string;
}

/** Calls on which a guard gave no answer of its own. */
export interface NotJudged {
  hook: string;
  why: string;
  count: number;
}

export interface HistoryReport {
  version: 1;
  sandbox: Backend;
  /** The id of the commit whose guards are compared. */
  against?: string;
  conversations: number;
  calls: number;
  distinctCalls: number;
  /** The calls that at least one guard has answered. */
  judgedCalls: number;
  /** Lines that are torn or too long to read. */
  skippedLines: number;
  decisions: HistoryDecision[];
  notJudged: NotJudged[];
  /** Conversations that could not be read. */
  problems: { file: string; cause: string }[];
}

export interface HistoryProgress {
  files: number;
  filesRead: number;
  calls: number;
}
