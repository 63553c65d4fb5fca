/** A warm interpreter reads these on descriptor 3, a JSON line each, and writes a reply for each. */
export interface WarmRequest {
  stdin: string;
  cwd: string;
  isTraced: boolean;
}

export interface WarmReply {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export const CONTROL_DESCRIPTOR = 3;
