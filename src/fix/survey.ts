import type { Hook, Project } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import type { Tree } from '../engine/scope/tree.ts';
import { isAnswered, isRefusal } from '../exec/reading/outcome.ts';
import { crashLine, ownWords, saysItOnlyWarns } from '../exec/reading/words.ts';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import { atOwnLevel } from '../result/repeats.ts';
import type { Finding, HookResult, Report } from '../result/types.ts';
import { cannotStartAtAll } from '../rules/index.ts';
import { modelOf } from '../source/model.ts';
import { valueAt } from '../support/json/values.ts';

export type Check = (options: CheckOptions) => Promise<Report>;

/** What a run came to, without its bulk. */
export interface Outcome {
  input: Input;
  /** `fails`: the answer is a crash or a lack, and not the hook's own. */
  verdict: 'refuses' | 'approves' | 'passes' | 'fails';
  /** The client stops the action, be it on purpose or not. */
  isRefused: boolean;
  triesToRefuse: boolean;
  givesContext: boolean;
}

/** What a check has shown of one hook. */
export interface HookState {
  hook: Hook;
  result?: HookResult;
  findings: Finding[];
  /** By input. Empty for a hook that the client does not start, though the check runs it as if mended. */
  outcomes: Map<string, Outcome>;
}

export interface Survey {
  /** By `signatureOf`. */
  hooks: Map<string, HookState>;
  /** Those of whole files. */
  findings: Finding[];
}

/** Checks a tree, and keeps each verdict. */
export async function survey(
  tree: Tree,
  check: Check,
  options: CheckOptions,
  restore: (text: string) => string,
): Promise<Survey & { report: Report }> {
  const { project } = tree;
  // A project in a subfolder has its own ids.
  const placeOf = ({ wiring, script }: Hook): string => JSON.stringify([wiring?.in.path, wiring?.path, script?.path]);
  const outcomes = new Map(project.hooks.map((hook) => [placeOf(hook), new Map<string, Outcome>()]));
  const onRun = (hook: Hook, result: RunResult): void => {
    // A rule may forge what the client never sends.
    if (!result.input.forged) outcomes.get(placeOf(hook))?.set(JSON.stringify(result.input), outcomeOf(result));
  };
  const report = await check({ ...options, tree, onRun, asItIs: true });

  const checked = project.hooks.filter(({ id }) => options.only?.includes(id) ?? true);
  const states = checked.map((hook): [string, HookState] => [
    restore(signatureOf(hook, project)),
    {
      hook,
      result: report.hooks.find(({ id }) => id === hook.id),
      findings: report.findings.filter((finding) => finding.hook === hook.id).map(atOwnLevel),
      outcomes: (!(hook.wiring && cannotStartAtAll(hook.wiring)) && outcomes.get(placeOf(hook))) || new Map(),
    },
  ]);
  return { report, hooks: new Map(states), findings: report.findings.filter(({ hook }) => hook === null) };
}

/** All that a hook is made of. While that stays the same, so does what a check shows of it. */
export function signatureOf(hook: Hook, project: Project): string {
  const { wiring } = hook;
  const files = modelOf(hook, project).files.map(({ path, source }) => [path, source]);
  const entry = wiring && [
    wiring.in.path,
    wiring.event,
    wiring.matcher,
    wiring.inactive,
    valueAt(wiring.in.data, wiring.path),
  ];
  return JSON.stringify([entry, files, wiring?.started.map(({ script }) => script.executable)]);
}

export function outcomeOf(result: RunResult): Outcome {
  const { input, verdict, execution, fired, lack } = result;
  const isRefused = isRefusal(verdict);
  const hasFailed =
    fired && (!isAnswered(result) || lack || (crashLine(execution.stderr) && (!isRefused || execution.exitCode === 2)));
  const approves = verdict.effect === 'allow' || verdict.updatedInput;
  const said = ownWords(result);
  return {
    input,
    verdict: approves ? 'approves' : hasFailed ? 'fails' : isRefused ? 'refuses' : 'passes',
    isRefused,
    triesToRefuse: execution.exitCode === 0 ? said.trim() !== '' : !saysItOnlyWarns(said),
    givesContext: Boolean(verdict.context),
  };
}
