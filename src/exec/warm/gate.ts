import type { Execution, Launch, Run, WarmStart } from '../../sandbox/types.ts';

const CALIBRATION_RUNS = 3;
/** Of the hook's time, this much goes into starting it cold again for comparison. */
const RECHECK_SHARE = 0.04;
const LARGEST_INPUT = 64 * 1024;

/**
 * Runs a hook warm for as long as that answers as a cold start does. The first inputs, each new form of answer and a
 * sample of the rest are run both ways, and any difference sends the hook back to cold starts for good.
 */
export class WarmGate {
  #start: Promise<WarmStart | undefined>;
  readonly #matchedForms = new Set<string>();
  #matches = 0;
  #failures = 0;
  #coldMs = 0;
  #msSinceRecheck = 0;

  constructor(
    private readonly cold: Run,
    start: Promise<WarmStart | undefined>,
  ) {
    this.#start = start;
  }

  readonly run: Run = async (launch) => {
    const warm = await this.#start;
    if (!warm || !isPlain(launch)) return this.cold(launch);
    const quick = await this.cold({ ...launch, warm });
    if (!quick.warm) {
      if (++this.#failures > CALIBRATION_RUNS + this.#matches) this.#giveUp();
      return quick;
    }

    this.#msSinceRecheck += quick.ms;
    const form = formOf(quick);
    const isTrusted = this.#matches >= CALIBRATION_RUNS && this.#matchedForms.has(form);
    if (isTrusted && this.#msSinceRecheck * RECHECK_SHARE < this.#coldMs) return quick;
    this.#msSinceRecheck = 0;
    const real = await this.cold(launch);
    this.#coldMs = real.ms;
    if (form !== formOf(real) || wordsOf(quick) !== wordsOf(real)) this.#giveUp();
    this.#matches++;
    this.#matchedForms.add(form);
    return real;
  };

  #giveUp(): void {
    this.#start = Promise.resolve(undefined);
  }
}

/** A warm interpreter keeps the environment that it started with, and has no pipe that a large input could fill. */
function isPlain({ scene = {}, stdin = '' }: Launch): boolean {
  return !scene.env && !scene.without && !scene.spacedPath && !scene.cwd && stdin.length < LARGEST_INPUT;
}

function formOf({ exitCode, stdout, stderr, timedOut, written, calls }: Execution): string {
  const decision = /"(?:permissionDecision|decision|behavior)":\s*"\w+"/.exec(stdout)?.[0];
  const hasCrashed = exitCode === 1;
  const effects = [written.length > 0, ...calls.map(({ program }) => program)];
  return JSON.stringify([
    exitCode,
    timedOut,
    stdout.trim().charAt(0) === '{',
    decision,
    stdout === '',
    hasCrashed || stderr === '',
    effects,
  ]);
}

/** Numbers may be times or process ids, and a crash's trace runs through the interpreter's own frames. */
function wordsOf({ exitCode, stdout, stderr }: Execution): string {
  return `${stdout}\0${exitCode === 1 ? '' : stderr}`.replace(/\d+/g, '');
}
