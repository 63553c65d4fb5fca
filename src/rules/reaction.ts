import type { Hook } from '../discover/types.ts';
import { isRefusal } from '../exec/reading/outcome.ts';
import { ownWords, saysItRefuses } from '../exec/reading/words.ts';
import type { RunResult } from '../exec/types.ts';
import { mayDecide, mayRefuse } from '../inputs/seeds/signs.ts';
import { studyOf } from '../inputs/seeds/study.ts';
import { factsOf } from '../protocol/events.ts';
import type { Campaign } from './campaign.ts';

/** The hook refused, or answered as if it meant to. */
function meantToRefuse(result: RunResult): boolean {
  const { verdict, execution } = result;
  return (
    isRefusal(verdict) ||
    execution.exitCode === 2 ||
    (!verdict.context && saysItRefuses(ownWords(result))) ||
    /"(?:block|ask|defer)"/i.test(execution.stdout)
  );
}

/** Some input made the hook refuse. Behind wiring such as `|| true`, only its words on stderr show that. */
export function hasRefused({ results, hook, control }: Campaign): boolean {
  const mayBeMuffled = hook.wiring?.bareCommand !== undefined && !control?.execution.stderr;
  return results.some((result) => meantToRefuse(result) || (mayBeMuffled && result.execution.stderr.trim() !== ''));
}

/** The hook refuses, approves or changes something, to judge by its answers so far or else by its code. */
export function decides(campaign: Campaign): boolean {
  if (campaign.results.some(isDecision)) return true;
  const code = codeFor(campaign);
  const isOpaque =
    campaign.hook.script?.source === '' ||
    campaign.hook.wiring?.handler.type === 'http' ||
    campaign.hook.wiring?.outsideScript;
  return factsOf(campaign.event).refusal !== undefined && (Boolean(isOpaque) || mayDecide(code));
}

/** The hook's code has a way to refuse, on an event that can be refused. */
export function canRefuse(campaign: Campaign): boolean {
  return factsOf(campaign.event).refusal !== undefined && mayRefuse(codeFor(campaign));
}

export function isDecision(result: RunResult): boolean {
  return meantToRefuse(result) || result.verdict.effect === 'allow' || result.verdict.updatedInput !== undefined;
}

/** A script that is also wired before a tool call has its permission decisions for that event. */
function codeFor({ hook, project, event }: Campaign): string {
  const { code } = studyOf(hook, project);
  const isSibling = ({ script, wiring }: Hook): boolean =>
    script?.path === hook.script?.path && wiring?.event === 'PreToolUse';
  const hasSibling =
    hook.script && event !== 'PreToolUse' && event !== 'PreSkillShellCommand' && project.hooks.some(isSibling);
  return hasSibling ? code.replace(/permissionDecision\w*|updatedInput/g, '') : code;
}
