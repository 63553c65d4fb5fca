import { isSoundShell } from '../../support/shell/syntax.ts';
import { ENV_FILE } from '../../trial/run.ts';
import type { Trial } from '../../trial/types.ts';
import type { Rule } from '../types.ts';

/** One session, as it is resumed and compacted. */
const STARTS = ['startup', 'resume', 'compact', 'compact'];
const WRITES_IT = /(?:>>?\s*"?\$\{?|\b(?:tee|open|appendFile\w*)\b.*)CLAUDE_ENV_FILE/;

const exporter = (redirection: string): string =>
  `#!/bin/sh\necho 'export PATH="$PWD/tools:$PATH"' ${redirection}"$CLAUDE_ENV_FILE"\n`;

export const envFile: Rule = {
  id: 'effect/env-file',
  severity: 'warning',
  summary: '`CLAUDE_ENV_FILE` grows with each start, or is not valid shell.',
  about: `The client runs that file before every Bash command. SessionStart also fires on each resume and each compaction, so a hook that
only appends repeats its lines, and a PATH that it extends grows each time. A hook whose matcher is \`startup\` runs once.`,
  example: {
    fires: { wire: { event: 'SessionStart' }, script: exporter('>>') },
    mended: { wire: { event: 'SessionStart', matcher: 'startup' } },
  },

  async *probe(lab) {
    const writer = lab.trials.find((trial) => textOf(trial) !== undefined);
    if (!writer) return;
    const { input } = writer;
    const clues = [WRITES_IT, 'CLAUDE_ENV_FILE'];
    const invalid = lab.trials.find((trial) => !isSoundShell(textOf(trial) ?? ''));
    if (invalid) {
      const message =
        'The hook leaves CLAUDE_ENV_FILE with a syntax error, and the client runs it before every Bash command.';
      yield {
        cause: 'syntax',
        message,
        fix: 'Quote each value, for instance with printf %q.',
        clues,
        input: invalid.input,
        output: textOf(invalid),
      };
    }
    if (lab.event !== 'SessionStart') return;

    const texts = await lab.series(async (send) => {
      const trials: Trial[] = [];
      for (const source of STARTS) trials.push(await send({ ...input, fields: { ...input.fields, source } }));
      return trials.flatMap((trial) => textOf(trial) ?? []);
    });
    const [before, last] = texts.slice(-2);
    if (before === undefined || last === undefined || last.length <= before.length || !last.startsWith(before)) return;
    const fix = 'Add a line only if it is not there yet (grep -qxF), or give the hook the matcher "startup".';
    yield {
      cause: 'grows',
      message: 'CLAUDE_ENV_FILE grows with each resume and each compaction.',
      fix,
      clues,
      input,
      rounds: 3,
      output: last,
    };
  },
};

function textOf({ execution }: Trial): string | undefined {
  return execution.written.find(({ path }) => path === ENV_FILE)?.text;
}
