import { omit, sortBy } from 'es-toolkit';
import { answerKey, sameAnswer } from '../exec/reading/answer.ts';
import { hasChoked } from '../exec/reading/words.ts';
import type { RunResult } from '../exec/types.ts';
import { isAnswer } from '../inputs/stub-files.ts';
import { subjectsOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { rankOf } from '../result/severity.ts';
import type { Diagnostic, Rule } from '../rules/types.ts';
import { type Campaign, unlessExhausted } from '../search/campaign.ts';
import { anchorOf, placeOfSpot } from '../source/spots.ts';
import { distinct, groupBy } from '../support/lists.ts';
import { spotOf } from './findings/locate.ts';
import { shrink } from './shrink.ts';

/** A deep search meets no end of answers that differ in their words alone. */
const MOST_CANDIDATES = 1000;
/** Control characters and separators that ordinary text does not hold. Colour codes and line ends it does. */
const RARE_CHARACTER = /(?![\t\n\r]|.\[\d)[\p{Cc}\p{Zl}\p{Zp}]/u;

interface Candidate {
  rule: Rule;
  diagnostic: Diagnostic;
  result: RunResult;
  /** Its line is only the first that has a name, since the run has no trace. */
  isGuessed?: boolean;
}

/** Shows every run to the rules that check single runs. Of each fault it keeps one example, to confirm, shrink and place. */
export class Triage {
  readonly #candidates = new Map<string, Candidate>();

  constructor(private readonly rules: Rule[]) {}

  observe(result: RunResult, campaign: Campaign): void {
    for (const rule of this.rules) {
      const diagnostic = checked(rule, result, campaign);
      if (!diagnostic) continue;
      const key = [
        rule.id,
        diagnostic.cause,
        result.decision?.exit && anchorOf(result.decision.exit),
        answerKey(result),
      ].join('\0');
      const known = this.#candidates.get(key);
      if (known || this.#candidates.size < MOST_CANDIDATES)
        this.#candidates.set(key, bestFirst([{ rule, diagnostic, result }, ...(known ? [known] : [])])[0] as Candidate);
    }
  }

  /** Only what a cold, untraced run shows again is reported. */
  async *confirmed(campaign: Campaign): AsyncIterable<[Rule, Diagnostic]> {
    const traced = await Promise.all(
      bestFirst([...this.#candidates.values()]).map((one) => withTraceOf(one, campaign)),
    );
    // A large input is not traced, so it shows again, with no line, what a small one has shown.
    const placed = new Set(traced.filter(({ diagnostic }) => diagnostic.decision !== undefined).map(symptomOf));
    const isRepeat = (one: Candidate): boolean =>
      one.isGuessed
        ? traced.some((other) => !other.isGuessed && other.diagnostic.message === one.diagnostic.message)
        : one.diagnostic.decision === undefined && placed.has(symptomOf(one));
    const own = traced.filter((one) => !isRepeat(one));
    const faults = groupBy(own, ({ rule, diagnostic }) => [rule.id, diagnostic.cause, diagnostic.decision].join('\0'));
    const found = await Promise.all(faults.map((examples) => confirm(examples, campaign).catch(unlessExhausted)));
    // Without what the search made up, two ways through a hook may come to one failure.
    yield* distinct(
      found.filter((one) => one !== undefined),
      ([rule, { cause, input, output, decision }]) =>
        JSON.stringify([rule.id, cause, input?.fields, output, rule.needsRealState ? '' : decision]),
    );
  }
}

function checked(rule: Rule, result: RunResult, campaign: Campaign): Diagnostic | undefined {
  const { without, spacedPath, cwd, worktree } = result.input.scene ?? {};
  // What goes wrong in these scenes is for the rule that set them up to explain.
  if (!result.fired || result.lack || without || spacedPath || cwd || worktree) return undefined;
  if (result.input.invented && hasChoked(result) && !rule.needsRealState) return undefined;
  const diagnostic = rule.check?.(result, campaign);
  if (!diagnostic || (diagnostic.severity ?? rule.severity) !== 'error') return diagnostic;
  if (subjectsOf(result.input).some(({ text }) => RARE_CHARACTER.test(text)))
    return { ...diagnostic, severity: campaign.isDeep ? 'warning' : 'note' };
  return passesOnMadeUpAnswer(result) ? { ...diagnostic, severity: 'warning' } : diagnostic;
}

function passesOnMadeUpAnswer({ input, execution }: RunResult): boolean {
  const answers = Object.values(input.scene?.programs ?? {}).filter(isAnswer);
  return input.invented === true && answers.some(({ output }) => execution.stdout.includes(output.trim()));
}

function symptomOf({ rule, diagnostic, result }: Candidate): string {
  return [rule.id, diagnostic.cause, diagnostic.severity, answerKey(result)].join('\0');
}

/** The order does not depend on which run ended first. */
function bestFirst(candidates: Candidate[]): Candidate[] {
  return sortBy(candidates, [
    severityRank,
    ({ result }) => Number(result.input.invented ?? false),
    ({ result }) => Number(!result.trace),
    ({ result }) => JSON.stringify(result.input).length,
    ({ result }) => JSON.stringify(result.input),
  ]);
}

function severityRank({ rule, diagnostic }: Omit<Candidate, 'result'>): number {
  return rankOf(diagnostic.severity ?? rule.severity);
}

/** The line that is at fault tells one of a hook's faults from another with the same cause. */
async function withTraceOf(candidate: Candidate, campaign: Campaign): Promise<Candidate> {
  const { diagnostic, result } = candidate;
  const needsTrace =
    !result.trace && !diagnostic.place && (diagnostic.at || diagnostic.names) && !result.execution.stoppedBy;
  const traced =
    (needsTrace && (await campaign.try(result.input, { trace: true, force: true }).catch(unlessExhausted))) || result;
  const spot = spotOf({ ...diagnostic, result: traced }, campaign.model);
  return {
    ...candidate,
    isGuessed: Boolean(spot && diagnostic.names && !diagnostic.place && !traced.trace),
    diagnostic: { ...diagnostic, ...(spot && { place: placeOfSpot(spot), decision: anchorOf(spot) }) },
  };
}

async function confirm(examples: Candidate[], campaign: Campaign): Promise<[Rule, Diagnostic] | undefined> {
  for (const candidate of examples.slice(0, 3)) {
    const { rule, diagnostic, result } = candidate;
    let best: Diagnostic | undefined;
    let shown: RunResult | undefined;
    const shows = async (input: Input): Promise<boolean> => {
      const again = await campaign.try(input, { cold: true });
      const found = checked(rule, again, campaign);
      const isSame =
        found?.cause === diagnostic.cause && severityRank({ rule, diagnostic: found }) <= severityRank(candidate);
      // A smaller input must not show another fault of the same kind.
      if (!isSame || (shown && !sameAnswer(again, shown))) return false;
      shown = again;
      best = { input, ...found, place: diagnostic.place, decision: diagnostic.decision };
      return true;
    };
    const input = rule.needsRealState && !diagnostic.needsStubs ? withoutInventions(result.input) : result.input;
    if (await shows(input)) await shrink(input, shows);
    if (best) return [rule, best];
  }
  return undefined;
}

function withoutInventions({ invented, ...input }: Input): Input {
  return invented ? { ...input, scene: omit(input.scene ?? {}, ['files', 'links', 'env', 'programs']) } : input;
}
