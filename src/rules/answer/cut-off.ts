import { isAnswered } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { subjectOf } from '../../inputs/subjects.ts';
import { objectIn } from '../../protocol/shapes.ts';
import type { Campaign } from '../../search/campaign.ts';
import { largeInputs } from '../input/large.ts';
import type { Diagnostic } from '../types.ts';

/** Far more than a socket holds, so that the writer has to wait for the reader. */
const BYTES = 2_000_000;

/** A hook that repeats its input in its answer, and exits before a long one has been written. */
export async function* cutOff(campaign: Campaign): AsyncIterable<Diagnostic> {
  const isInNode = campaign.model.code.includes('process.exit');
  const echo = isInNode ? campaign.results.find((result) => result.trace && repeatsInput(result)) : undefined;
  if (!echo) return;
  for (const input of largeInputs(campaign, BYTES)) {
    const result = await campaign.try(input, { cold: true });
    const { stdout, exitCode } = result.execution;
    if (!isAnswered(result) || exitCode !== 0 || !stdout.startsWith('{') || objectIn(stdout)) continue;
    yield {
      cause: 'cut off',
      severity: 'warning',
      message:
        'On a large input the hook exits before its answer has been written, so the client gets half a JSON object.',
      fix: 'Set process.exitCode and return, in place of process.exit(). There is no need to print the payload back.',
      names: /^exit$/,
      result: echo,
      input,
    };
    return;
  }
}

function repeatsInput({ input, payload, execution: { stdout } }: RunResult): boolean {
  const text = subjectOf({ ...input, fields: payload })?.text ?? '';
  return text.length > 3 && stdout.includes(text) && objectIn(stdout) !== undefined;
}
