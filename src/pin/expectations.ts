import { maxBy, pick } from 'es-toolkit';
import { crashLine } from '../exec/reading/words.ts';
import type { RunResult } from '../exec/types.ts';
import { withShortPaths } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import type { Input } from '../inputs/types.ts';
import { type Change, changeBetween, sideEffectsOf } from '../mutate/behaviour.ts';
import type { Runner } from '../mutate/runner.ts';
import { factsOf } from '../protocol/events.ts';
import { objectIn } from '../protocol/shapes.ts';
import type { JsonObject } from '../protocol/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { minimize } from '../support/minimize.ts';
import { canBeContained } from './programs.ts';
import { canBeSetUp } from './set-up.ts';
import type { Check, Expectation, Want } from './types.ts';

const MOST_CHECKS = 3;
const SHELL_ERROR = /: (line )?\d+: /;
const PHRASE = /[A-Za-z][A-Za-z ]{2,38}[A-Za-z]/g;

export function wantOf({ verdict, execution: { exitCode } }: RunResult): Want {
  const { effect, reason, context, reading } = verdict;
  const addsContext = context !== undefined && reading.kind === 'json';
  if (effect === 'proceed') return addsContext ? 'context' : exitCode ? `exit-${exitCode}` : 'pass';
  // Some events take any failure for a refusal, where a test sees only the exit code.
  if (exitCode && exitCode !== 2 && reading.kind !== 'json') return `exit-${exitCode}`;
  // On Stop, context alone keeps the agent going.
  if (effect === 'block' || effect === 'feedback') return addsContext && !reason ? 'context' : 'block';
  return effect;
}

/** A test does not hold a hook to its crashes, or to a refusal that the client drops. */
export function canBeCase(run: RunResult, campaign: Campaign): boolean {
  const { input, verdict } = run;
  const { exitCode, stderr } = run.execution;
  const isWarning = !factsOf(input.event).refusal && [1, 2].includes(exitCode ?? 0) && !crashLine(stderr);
  return (!verdict.error || isWarning) && !onlyComplains(run) && canBeSetUp(input) && canBeContained(run, campaign);
}

/** The shell has stumbled over a scene that was made up. */
export function onlyComplains({ input, verdict, execution }: RunResult): boolean {
  const isMadeUp = Boolean(input.invented || input.scene?.files || input.scene?.staged);
  return isMadeUp && verdict.effect === 'proceed' && SHELL_ERROR.test(execution.stderr);
}

/** What the hook does with an input today, as yet without checks. */
export async function expectationFor(runner: Runner, campaign: Campaign, given: Input): Promise<Expectation> {
  const run = await campaign.try(given, { trace: true });
  const want = wantOf(await runner.original(campaign, given));
  return { campaign, input: await withShortTranscript(runner, campaign, run), want, checks: [], run };
}

/** What a run does beside its answer. A refusal or an approval is held to the answer alone. */
export function checksOf(campaign: Campaign, run: RunResult): Check[] {
  if (run.verdict.effect !== 'proceed') return [];
  const effects = sideEffectsOf(run).slice(0, MOST_CHECKS);
  const phrase = wantOf(run) === 'context' ? undefined : phraseOf(campaign, run);
  const says = phrase === undefined ? [] : [{ kind: 'says' as const, name: phrase }];
  return [...says, ...effects].map((check) => ({ ...check, holds: true }));
}

/** A check that the first run meets and the second does not. None where their answers already differ. */
export function checksBetween(campaign: Campaign, run: RunResult, other: RunResult, change: Change): Check[] {
  if (wantOf(run) !== wantOf(other)) return [];
  const [said, unsaid] = [phraseOf(campaign, run, other), phraseOf(campaign, other, run)];
  const checks: Check[] = [
    ...(change.outcomes && said !== undefined ? [{ kind: 'says' as const, name: said, holds: true }] : []),
    ...(change.outcomes && unsaid !== undefined ? [{ kind: 'says' as const, name: unsaid, holds: false }] : []),
    ...change.lost.map((effect) => ({ ...effect, holds: true })),
    ...change.gained.map((effect) => ({ ...effect, holds: false })),
  ];
  return checks.slice(0, 1);
}

/** Words of the hook's own that one run prints and another does not. Empty if it prints others only. */
export function phraseOf({ model }: Campaign, run: RunResult, other?: RunResult): string | undefined {
  const outputOf = (one?: RunResult): string => (one ? one.execution.stdout + one.execution.stderr : '');
  const [output, elsewhere] = [withShortPaths(outputOf(run)).replace(/\\[nt]/g, '\n'), outputOf(other)];
  if (!/\w/.test(output.replace(/"(continue|suppressOutput)":\s*true/g, ''))) return undefined;
  const own = (output.match(PHRASE) ?? []).filter(
    (phrase) => model.code.includes(phrase) && !elsewhere.includes(phrase),
  );
  return maxBy(own, (phrase) => phrase.split(' ').length) ?? (elsewhere === '' ? '' : undefined);
}

/** Where the hook reads the transcript, as few and as short lines of it as bring the same about. */
async function withShortTranscript(runner: Runner, campaign: Campaign, run: RunResult): Promise<Input> {
  const { input, trace, payload } = run;
  const file = String(payload.agent_transcript_path ?? payload.transcript_path);
  const text = stage(input).scene.files?.[file];
  const isRead = trace?.reads.some(({ name }) => name === file || name === payload.transcript_path);
  if (text === undefined || !(isRead || input.transcript)) return input;

  const original = await runner.original(campaign, input);
  const having = (lines: string[]): Input => ({
    ...input,
    transcript: { text: lines.map((line) => `${line}\n`).join('') },
  });
  const doesTheSame = async (lines: string[]): Promise<boolean> => {
    const other = await runner.original(campaign, having(lines));
    return !changeBetween([original], [other]) && phraseOf(campaign, original) === phraseOf(campaign, other);
  };
  const lines = await minimize(text.trimEnd().split('\n'), doesTheSame);
  const short = lines.map(withoutBookkeeping);
  return having((await doesTheSame(short)) ? short : lines);
}

function withoutBookkeeping(line: string): string {
  const entry = objectIn(line);
  const message = entry?.message as JsonObject | undefined;
  return message ? JSON.stringify({ type: entry?.type, message: pick(message, ['role', 'content']) }) : line;
}
