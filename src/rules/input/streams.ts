import { sameAnswer } from '../../exec/reading/answer.ts';
import { crashLine } from '../../exec/reading/words.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { Diagnostic } from '../types.ts';

const BY_NAME = /(\/dev\/std(?:in|out|err)|\/(?:dev|proc\/self)\/fd\/[012])\b/;
const MOST_RUNS = 40;

export const STREAMS_FIX =
  'Use the descriptor, not its name: plain cat or jq, >&2, sys.stdin, readFileSync(0). The client gives hooks sockets, which cannot be opened by name.';

/** Finds a hook that opens `/dev/stdin` and hides the failure, by giving it streams that can be opened. */
export async function* streamsByName(campaign: Campaign): AsyncIterable<Diagnostic> {
  const [, name] = BY_NAME.exec(campaign.model.code) ?? [];
  if (!name || campaign.results.some(({ execution }) => crashLine(execution.stderr)?.includes('/dev/std'))) return;
  const found = { cause: 'streams', fix: STREAMS_FIX, names: name };
  if (process.platform !== 'linux') {
    yield { ...found, message: `The hook opens ${name}, which fails under the client on Linux.`, severity: 'warning' };
    return;
  }
  for (const result of campaign.results.filter(({ fired }) => fired).slice(0, MOST_RUNS)) {
    const piped = await campaign.try(result.input, { pipes: true });
    const writes = ({ execution }: typeof result): number => execution.written.length + execution.calls.length;
    if (sameAnswer(piped, result) && writes(piped) === writes(result)) continue;
    const message = `The hook cannot open ${name} under the client, and answers differently than when it is piped by hand.`;
    yield { ...found, message, input: result.input, output: piped.execution.stdout + piped.execution.stderr };
    return;
  }
}
