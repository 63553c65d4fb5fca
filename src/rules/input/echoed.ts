import type { Command } from 'unbash';
import { sameAnswer } from '../../exec/reading/answer.ts';
import { isAnswered } from '../../exec/reading/outcome.ts';
import { crashLine } from '../../exec/reading/words.ts';
import { needsBash } from '../../exec/trace/under-bash.ts';
import { variationsOf } from '../../inputs/variations.ts';
import type { Campaign } from '../../search/campaign.ts';
import { interleave } from '../../support/lists.ts';
import { childrenOf, syntaxNodes } from '../../support/shell/walk.ts';
import { applyEdits } from '../../support/text/spans.ts';
import type { Diagnostic } from '../types.ts';
import { loggedFailure } from './swallowed.ts';

const MOST_INPUTS = 8;

/** Under sh, `echo "$input" | jq` turns the payload's `\n` into a line break. A run with printf shows what is lost. */
export async function* mangledByEcho(campaign: Campaign): AsyncIterable<Diagnostic> {
  const { hook, model, examples, control } = campaign;
  const [script] = model.files;
  if (!script?.path || script.language !== 'shell' || !script.outline || !needsBash(hook, model)) return;
  const echoes = pipedEchoes(script.source);
  const edits = echoes.map(({ name }) => ({ start: name?.pos ?? 0, end: name?.end ?? 0, text: "printf '%s\\n'" }));
  if (!echoes[0]) return;

  // Both runs get a changed script, since the hook may ask git for changes.
  const sources = [`${script.source}\n`, applyEdits(script.source, edits)];
  const known = [...examples, ...(control ? [control] : [])].map(({ input }) => [
    input,
    ...variationsOf(input).slice(1, 2),
  ]);
  for (const input of interleave(known).slice(0, MOST_INPUTS)) {
    const inputs = sources.map((source) => ({
      ...input,
      scene: { ...input.scene, files: { ...input.scene?.files, [script.path]: source } },
    }));
    const [real, other] = await campaign.tryAll(inputs, { cold: true });
    if (!real || !other || !isAnswered(real) || !isAnswered(other) || sameAnswer(real, other)) continue;
    // A failure that shows is reported in its own words.
    if (crashLine(real.execution.stderr) || loggedFailure(real, campaign)) return;
    yield {
      cause: 'echo',
      severity: 'warning',
      message:
        'Under sh, echo expands the backslashes of the payload. So on text with a new line the hook cannot read its input, and says nothing of it.',
      fix: `Write printf '%s\\n' in place of echo.`,
      place: script.placeAt(echoes[0].pos),
      input,
    };
    return;
  }
}

/** Each `echo "$name"` that feeds a pipe. */
function pipedEchoes(source: string): Command[] {
  return syntaxNodes(source)
    .flatMap((node) => (node.type === 'Pipeline' ? childrenOf(node).slice(0, -1) : []))
    .filter((node) => node.type === 'Command')
    .filter(
      ({ name, args }) => name?.value === 'echo' && args.length === 1 && /^"\$\{?\w+\}?"$/.test(args[0]?.text ?? ''),
    );
}
