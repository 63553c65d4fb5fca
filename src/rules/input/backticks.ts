import type { Campaign } from '../../search/campaign.ts';
import { syntaxNodes } from '../../support/shell/walk.ts';
import type { Diagnostic } from '../types.ts';

/** A refusal quotes a name as Markdown does, inside double quotes. The trace shows that the shell looked for such a program. */
export function backticksInMessage({ model, results }: Campaign): Diagnostic[] {
  const missed = results.flatMap(({ execution, trace, input }) =>
    execution.exitCode === 2 && !input.scene?.without
      ? (trace?.programs ?? []).flatMap((call) => (call.missing && !call.asked ? { call, input } : []))
      : [],
  );
  for (const { call, input } of missed) {
    const file = model.files.find(({ path, language }) => path === call.path && language === 'shell');
    const quoted = `\`${call.argv.join(' ')}\``;
    if (!file?.outline || !file.source.includes(quoted)) continue;
    const word = syntaxNodes(file.source)
      .flatMap((node) => (node.type === 'Command' && node.name?.text === 'echo' ? syntaxNodes(node) : []))
      .find((node) => node.type === 'CommandExpansion' && node.text === quoted);
    if (!word) continue;
    return [
      {
        cause: 'backticks',
        severity: 'warning',
        message: `The shell runs what this message has in backticks as a command, such as ${quoted}, and leaves it out of the text.`,
        fix: 'Put the message in single quotes, or a backslash before each backtick.',
        place: file.placeAt(word.pos),
        input,
      },
    ];
  }
  return [];
}
