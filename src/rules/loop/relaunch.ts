import { launchOf } from '../../exec/run.ts';
import type { RunResult } from '../../exec/types.ts';
import { stage } from '../../inputs/payload/stage.ts';
import type { Input } from '../../inputs/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { STAND_IN_ACTIONS } from '../../sandbox/outward.ts';
import { HOME, type OutwardCall, PROJECT } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { quote } from '../../support/shell/quote.ts';
import type { Rule } from '../types.ts';

/** Events that every `claude -p` has. One about a tool comes only if the inner model calls it. */
const IN_EVERY_SESSION = ['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd', 'MessageDisplay'];
const NO_SESSION = /^(-v|--version|-h|--help|mcp|plugins?|doctor|config|update|install|auth|agents|setup-token)$/;
const NO_HOOKS = /^--(bare|safe-mode)$|disableAllHooks\W+true/;
const INNER_SESSION = '00000000-0000-4000-8000-0000000000ff';
const INNER = `${HOME}/.inner-session`;

const summariser = (guard: string): string => `#!/bin/sh\n${guard}claude -p 'Update the journal.' >/dev/null\n`;

export const relaunch: Rule = {
  id: 'loop/relaunch',
  severity: 'error',
  summary: 'The hook starts `claude`, and would do so again inside it.',
  about: `The inner session loads the same hooks, so each one starts another. The real client is never started here: its
stand-in runs the hook once more, as the inner session would, while the outer run still holds its locks.

A variable, a lock file, \`--bare\` or \`disableAllHooks\` breaks the chain. On a tool event this is a warning, since it
depends on what the inner model does.`,
  example: {
    fires: { wire: { event: 'Stop' }, script: summariser('') },
    mended: { script: summariser('test -n "$IN_JOURNAL" && exit 0\nexport IN_JOURNAL=1\n') },
  },

  async *experiment(campaign) {
    const isCertain = IN_EVERY_SESSION.includes(campaign.event);
    const result = campaign.results.find((one) => sessionsIn(one, campaign).length > 0);
    const [call] = result ? sessionsIn(result, campaign) : [];
    if (!result || !call || !(isCertain || factsOf(campaign.event).hasTool)) return;
    const inner = await campaign.try(innerInput(result.input, call, campaign));
    if (!inner.fired) return;

    const files = { ...result.input.scene?.files, ...innerSession(inner, campaign) };
    const nested = await campaign.try({ ...result.input, scene: { ...result.input.scene, files } }, { cold: true });
    if (!sessionsIn(nested, campaign).some(({ env }) => env.CLAUDE_CODE_SESSION_ID === INNER_SESSION)) return;
    yield {
      cause: 'claude',
      message: `The hook starts claude. That session ${isCertain ? 'runs' : 'can run'} this ${campaign.event} hook too, which starts claude again, without end.`,
      fix: `Export a variable before the call and exit 0 when it is set, or pass --settings '{"disableAllHooks":true}'.`,
      severity: isCertain ? 'error' : 'warning',
      names: /\bclaude\b(?!\/)/,
      result,
      input: result.input,
    };
  },
};

/** The calls of `claude` that would load this hook. */
function sessionsIn({ execution }: RunResult, { hook }: Campaign): OutwardCall[] {
  const file = hook.wiring?.in;
  const isProjects = file?.kind === 'settings' && /(^|\/)\.claude\//.test(file.file) && !file.file.startsWith('~');
  return execution.calls.filter(({ program, args, cwd, env }) => {
    const sources = args.join(' ').match(/--setting-sources[ =](\S*)/)?.[1];
    const skipsIt = sources !== undefined && !sources.includes(isProjects ? 'project' : 'user');
    const isElsewhere = isProjects ? cwd !== PROJECT : Boolean(env.CLAUDE_CONFIG_DIR) || env.HOME !== HOME;
    const hasNoHooks =
      NO_SESSION.test(args[0] ?? '') || args.some((arg) => NO_HOOKS.test(arg)) || env.CLAUDE_CODE_SIMPLE;
    return program === 'claude' && !hasNoHooks && !skipsIt && !isElsewhere;
  });
}

function innerInput(outer: Input, { args, stdin }: OutwardCall, { event }: Campaign): Input {
  const prompt = stdin.trim() || args.toSorted((a, b) => b.length - a.length)[0];
  const fresh: Record<string, Input['fields']> = {
    SessionStart: { source: 'startup' },
    SessionEnd: { reason: 'other' },
    Stop: { stop_hook_active: false },
    UserPromptSubmit: { prompt },
  };
  return { ...outer, fields: { ...outer.fields, ...fresh[event], session_id: INNER_SESSION } };
}

/** Makes the stand-in for `claude` start the hook, once, with the environment that it was itself given. */
function innerSession({ input }: RunResult, { project, hook }: Campaign): Record<string, string> {
  const { payload, scene } = stage(input);
  const { argv, stdin = '' } = launchOf(project, hook, payload, scene);
  const variables = `CLAUDE_CODE_SESSION_ID=${INNER_SESSION} CLAUDE_CODE_ENTRYPOINT=sdk-cli`;
  const words = argv.map(quote);
  return {
    [`${INNER}.json`]: stdin,
    [`${HOME}/${STAND_IN_ACTIONS}/claude`]: `#!/bin/sh\nmkdir '${INNER}' && ${variables} ${words.join(' ')} <'${INNER}.json'\n`,
  };
}
