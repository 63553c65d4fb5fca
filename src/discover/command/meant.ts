import { basename, join } from 'node:path';
import type { Handler } from '../../protocol/types.ts';
import { quote } from '../../support/shell/quote.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import { isFile } from '../../support/system/stat.ts';
import { applyEdits } from '../../support/text/spans.ts';

/** For a command whose script is missing: the same with the file that the project holds at the end of that path, or among its hooks. */
export function meantHandler(handler: Handler, missingScript: string, projectDir: string): Handler | undefined {
  const { command = '', args } = handler;
  const words = args ? [] : simpleCommands(command).flatMap(wordsOf);
  const edits = words.flatMap((word) => {
    const steps = word.type === 'Word' ? word.value.split('/') : [];
    if (steps.at(-1) !== basename(missingScript)) return [];
    // Anywhere else, a bare file name may be the same by chance.
    const tails = [...steps.slice(0, -1).map((_, index) => steps.slice(index)), ['.claude/hooks', ...steps.slice(-1)]];
    const tail = tails.find((some) => !some.includes('..') && isFile(join(projectDir, ...some)));
    return tail ? { start: word.pos, end: word.end, text: `"$CLAUDE_PROJECT_DIR"/${quote(join(...tail))}` } : [];
  });
  return edits.length > 0 ? { ...handler, command: applyEdits(command, edits) } : undefined;
}
