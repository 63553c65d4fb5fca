import type { Hook, Project } from '../discover/types.ts';
import type { Finding } from '../result/types.ts';
import type { Edit } from '../support/text/spans.ts';

/** A finding, in the project that it was found in. */
export interface Problem {
  finding: Finding;
  project: Project;
  hook?: Hook;
}

/** One way to make a finding go. It is only a proposal until it is proved. */
export interface Mend {
  /** An order, without a full stop: "Make it executable". */
  description: string;
  change: Change;
  /**
   * The verdicts that it is meant to change. Without it, none.
   * - `revives`: the hook did not start, or did not get its input, and may now refuse.
   * - `refuses`: where the hook tried to refuse, it now does.
   * - `tells`: after a tool, each failure now goes to the model.
   * - `releases`: a Stop hook lets go when it is called again.
   */
  effect?: 'revives' | 'refuses' | 'tells' | 'releases';
}

/** A file as it is, and what to do to it. */
export interface Change {
  path: string;
  file: string;
  source: string;
  edits: Edit[];
  makesExecutable?: boolean;
}

/** Gives the mends that it knows for a problem, the best first. */
export type Mender = (problem: Problem) => Iterable<Mend>;
