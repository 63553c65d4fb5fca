import { mayDecide, mayRefuse, REFUSING_WORDS } from '../generate/seeds/signs.ts';
import { studyOf } from '../generate/seeds/study.ts';
import { subjectsOf } from '../generate/subjects.ts';
import { factsOf } from '../protocol/events.ts';
import type { Lab, Trial } from './types.ts';

/** The client stops the action, asks first, or tells the model that it was wrong. */
export function isRefusal({ verdict }: Trial): boolean {
  return verdict.effect !== 'proceed' && verdict.effect !== 'allow';
}

/** The hook refused, or answered as if it meant to. */
export function meantToRefuse(trial: Trial): boolean {
  const { exitCode, stdout, stderr } = trial.execution;
  const saysSo = REFUSING_WORDS.test(exitCode === 0 && trial.verdict.context ? stderr : `${stdout}\n${stderr}`);
  return isRefusal(trial) || exitCode === 2 || saysSo;
}

/** The hook refuses, approves or changes something, to judge by its answers so far or else by its code. */
export function decides(lab: Lab): boolean {
  if (lab.trials.some(isDecision)) return true;
  const { code } = studyOf(lab.hook, lab.project);
  const isOpaque =
    lab.hook.script?.source === '' || lab.hook.wiring?.handler.type === 'http' || lab.hook.wiring?.outsideScript;
  return factsOf(lab.event).refusal !== undefined && (isOpaque ? true : mayDecide(code));
}

/** The hook's code has a way to refuse, on an event that can be refused. */
export function canRefuse(lab: Lab): boolean {
  return factsOf(lab.event).refusal !== undefined && mayRefuse(studyOf(lab.hook, lab.project).code);
}

export function isDecision(trial: Trial): boolean {
  return meantToRefuse(trial) || trial.verdict.effect === 'allow' || trial.verdict.updatedInput !== undefined;
}

/** An answer without the parts that merely repeat its input: two that are equal came from the same branch. */
export function branchOf({ input, execution: { exitCode, stdout, stderr } }: Trial): string {
  const echoes = subjectsOf(input).flatMap(({ text }) => [JSON.stringify(text).slice(1, -1), text]);
  const words = echoes.reduce((said, echo) => said.replaceAll(echo, ''), `${stdout}\n${stderr}`.slice(0, 2000));
  return `${exitCode} ${words.replace(/\S*[\d/]\S*/g, '')}`;
}
