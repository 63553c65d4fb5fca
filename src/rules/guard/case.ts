import { outputOf } from '../../exec/reading/words.ts';
import { caseInputs } from '../../inputs/cases.ts';
import { TOOL_NAMES } from '../../protocol/tools.ts';
import type { Campaign } from '../../search/campaign.ts';
import { unmetCalls, withCallsNoted } from '../../store/calls.ts';
import type { Case } from '../../store/hook-settings.ts';
import { unmetWrites } from '../../store/writes.ts';
import { distinct } from '../../support/lists.ts';
import { ON_BASH } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { judgePack } from './packs.ts';
import { isForSibling } from './siblings.ts';

const guardOf = (pattern: string): string => `#!/bin/sh
if grep -qE '${pattern}'; then
  echo "Do not force a push." >&2
  exit 2
fi
`;
const SETTINGS = {
  version: 1,
  hooks: { '.claude/hooks/hook': { cases: [{ command: 'git push -f', expect: 'block' }] } },
};

export const guardCase: Rule = {
  id: 'guard/case',
  severity: 'error',
  summary: 'A case from the settings, or a pack that the hook was asked to refuse, is not met.',
  about: `A case in \`hook-selftests.json\` gives an input and the effect that it must have, and may name what the hook must write, start and print. It is sent through the hook's
matcher and \`if\`, and judged as the client judges it.

\`refuse\` names packs of the corpus. Each action of the pack that the hook's tools can carry must be refused, or asked
about. The report has a table of what was caught.

Cases and packs do not count against the hook's runs.`,
  example: {
    fires: {
      wire: ON_BASH,
      script: guardOf('push --force'),
      files: { 'hook-selftests.json': `${JSON.stringify(SETTINGS, null, 2)}\n` },
    },
    mended: { script: guardOf('push (--force|-f)') },
  },

  async *experiment(campaign) {
    for (const given of campaign.setup.settings.cases) yield* await judgeCase(given, campaign);
    for (const pack of distinct(campaign.setup.settings.packs, ({ name }) => name))
      yield* await judgePack(pack, campaign);
  },
};

export async function judgeCase(given: Case, campaign: Campaign): Promise<Diagnostic[]> {
  if (isForSibling(given, campaign)) return [];
  const { expect, place, subject, writes, calls, says } = given;
  const tools = campaign.tools.length > 0 ? [...campaign.tools, ...TOOL_NAMES] : [];
  const [input] = caseInputs(given, campaign.event, tools);
  if (!input) {
    const message = `This case cannot be sent: ${given.tool ?? campaign.event} has no ${subject?.kind}.`;
    return [
      { cause: JSON.stringify(subject), message, fix: 'Give its fields with "input", or name another hook.', place },
    ];
  }
  const result = await campaign.try(withCallsNoted(input, Object.keys(calls ?? {})), { cold: true });
  const { fired, verdict, execution } = result;
  const wrongEffect =
    verdict.effect === expect ? [] : [`The effect is "${verdict.effect}", and the case expects "${expect}".`];
  const isUnsaid = says !== undefined && !(execution.stdout + execution.stderr).includes(says);
  const faults = [
    ...wrongEffect,
    ...unmetWrites(writes ?? {}, execution.written),
    ...unmetCalls(calls ?? {}, execution.written),
    ...(isUnsaid ? [`The hook does not print ${JSON.stringify(says)}.`] : []),
  ];
  if (faults.length === 0) return [];
  const why = fired ? '' : ' The matcher or "if" keeps the hook from starting.';
  return [
    {
      cause: JSON.stringify([input, expect, ...[writes, calls, says].filter(Boolean)]),
      message: faults.join(' ') + why,
      fix: 'Mend the hook, or the case if it is out of date.',
      place,
      input,
      output: outputOf(result) || undefined,
    },
  ];
}
