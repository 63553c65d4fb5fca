import type { Hook } from '../discover/types.ts';
import { mayDecide, mayRefuse } from '../generate/seeds/signs.ts';
import { studyOf } from '../generate/seeds/study.ts';
import { factsOf } from '../protocol/events.ts';
import { isRefusal } from '../trial/reading/outcome.ts';
import { ownWords, saysItRefuses } from '../trial/reading/words.ts';
import type { Trial } from '../trial/types.ts';
import type { Lab } from './lab.ts';

/** The hook refused, or answered as if it meant to. */
function meantToRefuse(trial: Trial): boolean {
  const { verdict, execution } = trial;
  return (
    isRefusal(verdict) ||
    execution.exitCode === 2 ||
    (!verdict.context && saysItRefuses(ownWords(trial))) ||
    /"(?:block|ask|defer)"/i.test(execution.stdout)
  );
}

/** Some input made the hook refuse. Behind wiring such as `|| true`, only its words on stderr show that. */
export function hasRefused({ trials, hook, control }: Lab): boolean {
  const mayBeMuffled = hook.wiring?.bareCommand !== undefined && !control?.execution.stderr;
  return trials.some((trial) => meantToRefuse(trial) || (mayBeMuffled && trial.execution.stderr.trim() !== ''));
}

/** The hook refuses, approves or changes something, to judge by its answers so far or else by its code. */
export function decides(lab: Lab): boolean {
  if (lab.trials.some(isDecision)) return true;
  const code = codeFor(lab);
  const isOpaque =
    lab.hook.script?.source === '' || lab.hook.wiring?.handler.type === 'http' || lab.hook.wiring?.outsideScript;
  return factsOf(lab.event).refusal !== undefined && (Boolean(isOpaque) || mayDecide(code));
}

/** The hook's code has a way to refuse, on an event that can be refused. */
export function canRefuse(lab: Lab): boolean {
  return factsOf(lab.event).refusal !== undefined && mayRefuse(codeFor(lab));
}

export function isDecision(trial: Trial): boolean {
  return meantToRefuse(trial) || trial.verdict.effect === 'allow' || trial.verdict.updatedInput !== undefined;
}

/** A script that is also wired before a tool call has its permission decisions for that event. */
function codeFor({ hook, project, event }: Lab): string {
  const { code } = studyOf(hook, project);
  const isSibling = ({ script, wiring }: Hook): boolean =>
    script?.path === hook.script?.path && wiring?.event === 'PreToolUse';
  const hasSibling =
    hook.script && event !== 'PreToolUse' && event !== 'PreSkillShellCommand' && project.hooks.some(isSibling);
  return hasSibling ? code.replace(/permissionDecision\w*|updatedInput/g, '') : code;
}
