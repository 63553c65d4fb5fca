import type { Phantom } from '../../inputs/phantoms.ts';
import type { SourceFile } from '../../source/model.ts';
import type { Edit, Span } from '../../support/text/spans.ts';

/** A statement that prints. */
export interface Print extends Span {
  stream: 'stdout' | 'stderr';
  /** Has it print to the other stream. */
  switched: Edit[];
  /** The one expression that it prints. In a shell, the command without its redirection. */
  value?: Span;
  /** The statement before it prints too. */
  follows: boolean;
}

/** An object that is written out: in the language itself, or as JSON or for jq in a shell's word. */
export interface ObjectLiteral extends Span {
  members: Member[];
  /** A key or a text, as it would be written there. */
  key(name: string): string;
  text(value: string): string;
}

export interface Member extends Span {
  name: string;
  key: Span;
  value: Span;
  /** The value, if it is a fixed text. */
  text?: string;
}

/** A call that gives a shell a command with a value in it. */
export interface ShellCall extends Span {
  /** Have it start the program itself, with a list of arguments. */
  edits: Edit[];
}

export interface Redirect {
  /** The source of the object in which the key is looked up. */
  holder: string;
  edit: Edit;
}

/** What mends need of one script. Where an edit has no safe form, there is none. */
export interface Code {
  /** Each list of statements. */
  blocks: Span[];
  prints: Print[];
  objects: ObjectLiteral[];
  shellCalls?: ShellCall[];
  /** Has prints that follow each other give their text as `additionalContext`. */
  asContext(prints: Print[], event: string): Edit[];
  /** Has a print of an object print it as JSON. */
  asJson(print: Print): Edit[];
  /** Uses the standard streams by their numbers, where it opens them by name. */
  streamsByNumber(): Edit[];
  /** Ends the hook at once when `stop_hook_active` is true. */
  loopGuard(): Edit[];
  /** Sets variables of the environment from the payload, before the hook's work starts. */
  setFromPayload(variables: Phantom[]): Edit[];
  /** For each place that may look up one path of the payload, the edit that has it look up another. */
  redirects(from: string[], to: string[]): Redirect[];
}

export type CodeReader = (file: SourceFile) => Code;
