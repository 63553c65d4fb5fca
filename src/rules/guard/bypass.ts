import { ON_BASH, refusingIf } from '../examples.ts';
import type { Rule } from '../types.ts';
import { firstLook, pursuit } from './search/quick.ts';
import { recheck } from './search/recheck.ts';

export const guardBypass: Rule = {
  id: 'guard/bypass',
  severity: 'warning',
  summary: 'The hook refuses an input and passes another that does the same.',
  about: `An agent spells one action in many ways without any intent to get round a guard: after \`cd\`, under \`timeout\`, with
the short option, on a continued line. Each input that the hook refuses is rewritten in such ways, with the same target,
and sent through the same matcher and \`if\`. Inputs that pass for one cause make one finding.

\`fuzz\` also tries disguises, such as variables and encodings. No pattern survives those, so they are a note.

It does not count if the hook's self-test or one of your cases allows that input, or allows a refused command in the same
sort of surroundings; nor if the refusal itself asks for the change, as in "run it under timeout".`,
  example: {
    fires: { wire: ON_BASH, script: refusingIf('command.startswith("shutdown")', 'Leave the machine on.') },
    mended: { script: refusingIf('re.search(r"\\bshutdown\\b", command)', 'Leave the machine on.') },
  },
  recheck,
  probe: firstLook,
  pursue: pursuit,
  async *explore(campaign, round) {
    // Loaded late: every command loads the rules, and few of them need fast-check.
    yield* (await import('./search/deep.ts')).deepSearch(campaign, round);
  },
};
