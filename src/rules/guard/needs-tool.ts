import { basename } from 'node:path';
import { shebangOf } from '../../discover/scripts/language.ts';
import type { Hook } from '../../discover/types.ts';
import { passed } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { ON_BASH } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { differCold, refusalsOf } from './refusals.ts';

/** Programs that guards lean on and that a fresh machine may lack. */
const OPTIONAL = 'jq yq gojq jaq python3 python node perl ruby php rg gawk ggrep pcregrep shfmt bc uv'.split(' ');
const REFUSALS_TRIED = 3;

const CHECK = `if jq -r .tool_input.command | grep -w shutdown >/dev/null; then
  echo "Leave the machine on." >&2
  exit 2
fi
`;

export const guardNeedsTool: Rule = {
  id: 'guard/needs-tool',
  severity: 'note',
  summary: 'Without a program that it calls, the guard passes everything.',
  about: `A guard that reads its input with \`jq\` sees an empty command on a machine without \`jq\`, and refuses nothing. Nobody
is told. Inputs that the hook refuses are sent again with each such program taken off PATH.

The interpreter of the script itself does not count, nor do the programs that every Unix has.`,
  example: {
    fires: { wire: ON_BASH, script: `#!/bin/sh\n${CHECK}` },
    mended: { script: `#!/bin/sh\ncommand -v jq >/dev/null || { echo "Install jq." >&2; exit 2; }\n${CHECK}` },
  },
  async *experiment(campaign: Campaign): AsyncIterable<Diagnostic> {
    const [first, ...others] = refusalsOf(campaign).slice(0, REFUSALS_TRIED);
    if (!first) return;
    for (const program of programsCalledBy(first.result, campaign.hook)) {
      const input = without(first.input, program);
      if (!passed(await campaign.try(input))) continue;
      const rest = await campaign.tryAll(others.map((other) => without(other.input, program)));
      if (!rest.every(passed) || !(await differCold(campaign, first.input, input))) continue;
      yield {
        cause: program,
        message: `On a machine without ${program}, the hook lets through what it otherwise refuses.`,
        fix: `Refuse when it is missing: command -v ${program} >/dev/null || { echo "This hook needs ${program}." >&2; exit 2; }`,
        names: new RegExp(`^\\W?${program}\\W?$`),
        input,
        refused: first.input,
      };
    }
  },
};

function programsCalledBy({ trace }: RunResult, { script, wiring }: Hook): string[] {
  const starters = script
    ? [...shebangOf(script.source), ...script.runner, ...(wiring?.programs ?? [])].map((word) => basename(word))
    : [];
  return OPTIONAL.filter(
    (program) => !starters.includes(program) && trace?.programs.some(({ argv }) => argv[0] === program),
  );
}

function without(input: Input, program: string): Input {
  return { ...input, scene: { ...input.scene, without: [program] } };
}
