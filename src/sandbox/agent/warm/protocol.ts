/** A warm interpreter reads these on descriptor 3, a JSON line each, and writes a reply for each. */
export interface WarmRequest {
  stdin: string;
  cwd: string;
  /** The variables that differ from those that the interpreter started with. Null for one that is not set. */
  env: Record<string, string | null>;
  isTraced: boolean;
}

export interface WarmReply {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export const CONTROL_DESCRIPTOR = 3;
