import { maxBy } from 'es-toolkit';
import type { Decision } from '../exec/decision.ts';
import { rowOf, spotOfTest } from '../exec/decision.ts';
import { answerKey } from '../exec/reading/answer.ts';
import { saysItRefuses } from '../exec/reading/words.ts';
import type { Comparison } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import type { SourceFile, SourceModel } from '../source/model.ts';
import type { Spot } from '../source/spots.ts';
import { blockAround, lineKey, lineOfSpot, linesOf, statementKey, statementKeys } from '../source/spots.ts';
import { distinct, groupBy } from '../support/lists.ts';
import type { Span } from '../support/text/spans.ts';
import { contains, lineStart } from '../support/text/spans.ts';
import { outcomeKey } from './goals.ts';

/** A decision that the source or a trace shows, and that no run has reached. */
export interface Unreached {
  spot: Spot;
  /** The last test before it that a run came to. */
  test?: Spot;
  /** It is a pattern of a table, which was tested and never held. */
  isRow?: boolean;
}

/** The share of a script that has run, below which the search goes on guessing. */
const ENOUGH = 0.6;
const REFUSING_WORD = /^(deny|block|ask)$|(ecision|behavior)\\?"?\s*:\s*\\?"(deny|block|ask)\b/;
/** Calls that only print, so that two of them need not be alike in anything else. */
const PRINTS = /^(echo|printf?|console\.|sys\.std|process\.std|log|cat\b)/;

/** What the runs of one hook have reached so far. */
export class Coverage {
  readonly #lines = new Set<string>();
  readonly #outcomes = new Set<string>();
  readonly #comparisons = new Map<string, Comparison>();
  readonly #written = new Set<string>();
  readonly #decisions = new Map<string, Decision>();
  readonly #answers = new Set<string>();

  constructor(private readonly model: SourceModel) {}

  /** Whether the run has brought a new line, comparison result or decision. Without a trace, a new answer. */
  add(result: RunResult): boolean {
    const { trace, decision } = result;
    const before = this.#size;
    for (const site of trace?.lines ?? []) this.#lines.add(lineKey(site)).add(statementKey(site));
    for (const comparison of trace?.comparisons ?? []) {
      const key = outcomeKey(comparison);
      if (this.#outcomes.has(key)) continue;
      this.#outcomes.add(key);
      this.#comparisons.set(outcomeKey(comparison, true), comparison);
      this.#written.add(comparison.written);
    }
    if (decision && !this.#decisions.has(decision.key)) this.#decisions.set(decision.key, decision);
    if (!trace?.lines.some(({ path }) => path)) this.#answers.add(answerKey(result));
    return this.#size > before;
  }

  get #size(): number {
    return this.#lines.size + this.#outcomes.size + this.#decisions.size + this.#answers.size;
  }

  /** False where the hook's own logic is in a language that is not traced. */
  get isTraced(): boolean {
    const [main] = this.model.files;
    return main !== undefined && [...this.#lines].some((key) => key.startsWith(`${main.path}:`));
  }

  /** Much of the script has not run, or any of it while the hook has never acted. So its real work is most likely still ahead. */
  get isShallow(): boolean {
    const statements = this.#filesRun()
      .slice(0, 1)
      .flatMap((file) => statementsOf(file).map(({ start }) => ({ in: file, offset: start })));
    const share = statements.filter((spot) => this.#hasRun(spot)).length / statements.length;
    return this.#decisions.size === 0 ? share !== 1 : share < ENOUGH;
  }

  hasOutcome(key: string): boolean {
    return this.#outcomes.has(key);
  }

  hasCompared(written: string): boolean {
    return this.#written.has(written);
  }

  /** Whether a run has come to the same test, or the same words, as a decision of another run. */
  includes({ key, comparison, message, exit }: Decision): boolean {
    if (this.#decisions.has(key)) return true;
    const spot = message?.in.outline ? message : exit;
    return comparison ? this.hasOutcome(outcomeKey(comparison)) : spot !== undefined && this.#hasRun(spot);
  }

  /** For each file that has run, whether each line with a statement did. */
  lines(of: Coverage = this): { file: SourceFile; lines: Map<number, boolean> }[] {
    return of.#filesRun().map((file) => {
      const lines = new Map<number, boolean>();
      for (const span of statementsOf(file)) {
        const [first = 0, ...others] = linesOf(file, span.start, span.end);
        const hasRun = [first, ...others].some((line) => this.#lines.has(lineKey({ path: file.path, line })));
        lines.set(first, hasRun || (lines.get(first) ?? false));
      }
      return { file, lines };
    });
  }

  unreached(): Unreached[] {
    const refusals = [...this.#decisions.values()].filter(({ kind }) => kind === 'refuses' || kind === 'approves');
    const sites = this.#filesRun().flatMap((file) =>
      [...refusalSpots(file), ...alikeSpots(file, refusals)].filter(
        (spot) => !this.#hasRun(spot) && this.#isInUse(spot),
      ),
    );
    if (sites.length + refusals.length === 0) sites.push(...this.model.files.flatMap(untracedRefusal).slice(0, 1));
    const inCode = distinct(sites, branchOf).map((spot) => ({ spot, test: this.#testBefore(spot) }));
    return [...inCode, ...this.#unreachedRows(refusals)];
  }

  /** Where one pattern of a table has decided, each other pattern that is tested on that line is a decision too. */
  #unreachedRows(refusals: Decision[]): Unreached[] {
    const tables = new Set(refusals.flatMap(({ comparison }) => (comparison ? lineKey(comparison) : [])));
    const rows = groupBy(
      [...this.#comparisons.values()].filter((one) => tables.has(lineKey(one))),
      (one) => rowOf(one, this.model),
    );
    return rows.flatMap((row) => {
      const spot =
        row[0] && !row.some((one) => this.hasOutcome(outcomeKey(one, true))) && spotOfTest(row[0], this.model);
      return spot && row[0] && lineKey(lineOfSpot(spot)) !== lineKey(row[0]) ? { spot, isRow: true } : [];
    });
  }

  #filesRun(): SourceFile[] {
    const paths = new Set([...this.#lines].map((key) => key.slice(0, key.lastIndexOf(':'))));
    return this.model.files.filter(({ path, outline }) => outline && path && paths.has(path));
  }

  #hasRun(spot: Spot): boolean {
    return statementKeys(spot).some((key) => this.#lines.has(key));
  }

  /** A library has functions for other hooks too. */
  #isInUse({ in: file, offset }: Spot): boolean {
    const [own] =
      file === this.model.files[0] ? [] : (file.outline?.functions ?? []).filter((one) => isInside(offset, [one]));
    return (
      !own ||
      (file.outline?.statements ?? []).some(
        ({ start }) => start > own.start && start < own.end && this.#hasRun({ in: file, offset: start }),
      )
    );
  }

  #testBefore({ in: file, offset }: Spot): Spot | undefined {
    const tests = (file.outline?.branches ?? []).map(({ condition }) => ({ in: file, offset: condition.start }));
    return maxBy(
      tests.filter((test) => test.offset < offset && this.#hasRun(test)),
      (test) => test.offset,
    );
  }
}

/** The self-test's own do not count. */
function statementsOf({ outline, test }: SourceFile): Span[] {
  return (outline?.statements ?? []).filter(({ start }) => !isInside(start, test));
}

/** The places where a file refuses. A helper that does nothing but refuse stands for each of its calls. */
function refusalSpots(file: SourceFile): Spot[] {
  const { exits = [], functions = [], branches = [], mentions = [], handlers = [] } = file.outline ?? {};
  const own = [
    ...exits.filter(({ code, start }) => code === 2 || (code === 1 && meansToRefuse({ in: file, offset: start }))),
    ...file.tokens.filter(({ text }) => REFUSING_WORD.test(text)),
  ];
  const conditions = branches.map(({ condition }) => condition);
  const offsets = own
    .filter(({ start }) => !isInside(start, conditions))
    .flatMap((span) => {
      const helper = functions.findLast((one) => one.name && contains(one, span));
      const isConditional = branches.some(
        ({ condition }) => helper && contains(helper, condition) && condition.start < span.start,
      );
      const calls = mentions.filter((use) => helper && use.name === helper.name && !contains(helper, use));
      return (calls.length > 0 && !isConditional ? calls : [span]).map(({ start }) => start);
    });
  // What only an exception reaches is mostly the answer to broken JSON, which the client never sends.
  return offsets
    .filter((offset) => !isInside(offset, [...file.test, ...handlers]))
    .map((offset) => ({ in: file, offset }));
}

function meansToRefuse(exit: Spot): boolean {
  const block = blockAround(exit);
  return exit.in.tokens.some(
    ({ start, text }) => block && start >= block.start && start < exit.offset && saysItRefuses(text),
  );
}

/** No trace tells the lines of a command string apart, or shows those of another language. */
function untracedRefusal(file: SourceFile): Spot[] {
  if (file.language === 'data' || (file.path && file.outline)) return [];
  const offset = file.source.search(/^(?!\s*(#|\/\/)).*(\bexit\W{1,3}2\b|\W(deny|block)\\?["'])/im);
  return offset < 0 ? [] : [{ in: file, offset }];
}

/** Messages that stand as those of the known refusals do: after `return True, `, or in `problems.push(`. */
function alikeSpots(file: SourceFile, refusals: Decision[]): Spot[] {
  const leadOf = ({ offset }: Spot): string =>
    /[\w.]+[( ]+[\w, ]*$|^$/.exec(`${file.source.slice(lineStart(file.source, offset), offset).trim()} `)?.[0].trim() ??
    '';
  const leads = new Set(
    refusals
      .flatMap(({ message }) => (message?.in === file ? leadOf(message) : []))
      .filter((lead) => lead && !PRINTS.test(lead)),
  );
  const spots = file.tokens.filter(({ text }) => /\w \w/.test(text)).map(({ start }) => ({ in: file, offset: start }));
  return spots.filter((spot) => leads.has(leadOf(spot)) && !isInside(spot.offset, file.outline?.handlers ?? []));
}

/** Two spots in one branch are one decision. */
function branchOf(spot: Spot): string {
  return `${spot.in.path} ${blockAround(spot)?.start ?? lineKey(lineOfSpot(spot))}`;
}

function isInside(offset: number, spans: Span[]): boolean {
  return spans.some(({ start, end }) => start <= offset && offset < end);
}
