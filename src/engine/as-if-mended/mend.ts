import type { Hook } from '../../discover/types.ts';
import type { Executor } from '../../exec/executor.ts';
import type { RunResult } from '../../exec/types.ts';
import { stage } from '../../inputs/payload/stage.ts';
import type { Input } from '../../inputs/types.ts';
import type { Payload } from '../../protocol/types.ts';
import type { Finding } from '../../result/types.ts';

// A fault with one plain mend hides all that lies behind it. These take the mend as made, and change no file.

/** How a hook answers does not change with such a mend, nor does what else it looks for. How it matches may well. */
const BEHIND_A_FAULT = /^answer\/|^input\/phantom/;
/** Another interpreter may fail where the hook's own would not, and takes another time. */
const BEHIND_A_STAND_IN = /^(answer|loop|effect|guard)\/|^input\/(phantom|dead-test)/;

/** Something that is taken as mended. */
export interface AssumedMend {
  /** As it will be wired. */
  hook: Hook;
  /** The ids of the findings that it does away with. */
  of: string[];
  /** Otherwise only this machine is in the way. */
  isFault: boolean;
  /** The rules that still hold. */
  judges: RegExp;
  /** For the hook's status, and for each finding. */
  why: string;
  caveat: string;
  /** What the hook gets in place of an input. */
  change?(input: Input, payload: Payload): Input;
  pipes?: boolean;
}

export function mendOf(hook: Hook, rule: string, faults: Finding[] = []): AssumedMend {
  return {
    hook,
    of: faults.map(({ id }) => id),
    isFault: true,
    judges: BEHIND_A_FAULT,
    why: `it was tried as if ${rule} were mended`,
    caveat: `This shows once ${rule} is mended.`,
  };
}

export function standInFor(hook: Hook, program: string, lacks: Finding[]): AssumedMend {
  return {
    hook,
    of: lacks.map(({ id }) => id),
    isFault: false,
    judges: BEHIND_A_STAND_IN,
    why: `this machine lacks ${program}, so a stand-in took its place`,
    caveat: `A stand-in took the place of ${program}.`,
  };
}

/** The findings that tell of a program, or the network, that this machine lacks. */
export function lacksAmong(faults: Finding[]): Finding[] {
  return faults.filter(({ rule, cause }) => rule === 'wiring/not-run' && /^(missing-|network)/.test(cause));
}

/** The search and the rules go on seeing only inputs that the client can send. */
export function withAssumedMends(executor: Executor, mends: AssumedMend[]): Executor {
  if (mends.length === 0) return executor;
  const pipes = mends.some((mend) => mend.pipes) || undefined;
  const payloadOf = (input: Input): Payload => stage({ ...input, transcript: 'missing' }).payload;
  const through = async (input: Input, send: (input: Input) => Promise<RunResult>): Promise<RunResult> => {
    // A later mend is of data that an earlier one hands on.
    const changed = mends.reduceRight((given, { change }) => change?.(given, payloadOf(given)) ?? given, input);
    return { ...(await send(changed)), input, payload: payloadOf(input) };
  };
  return {
    run: (input, options) => through(input, (changed) => executor.run(changed, { pipes, ...options })),
    series: (play) => executor.series((send) => play((input) => through(input, send))),
  };
}
