import { ENV_FILE } from '../../exec/run.ts';
import type { RunResult } from '../../exec/types.ts';
import { isSoundShell } from '../../support/shell/syntax.ts';
import type { Rule } from '../types.ts';

/** One session, as it is resumed and compacted. */
const STARTS = ['startup', 'resume', 'compact', 'compact'];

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

  async *experiment(campaign) {
    const writer = campaign.results.find((result) => textOf(result) !== undefined);
    if (!writer) return;
    const { input } = writer;
    const where = { names: 'CLAUDE_ENV_FILE', result: writer };
    const isInvalid = (result: RunResult): boolean => !isSoundShell(textOf(result) ?? '');
    const invalid = campaign.results.find((result) => isInvalid(result) && !result.input.invented);
    if (invalid && isInvalid(await campaign.try(invalid.input, { cold: true }))) {
      const message =
        'The hook leaves CLAUDE_ENV_FILE with a syntax error, and the client runs it before every Bash command.';
      yield {
        cause: 'syntax',
        message,
        fix: 'Quote each value, for instance with printf %q.',
        ...where,
        input: invalid.input,
        output: textOf(invalid),
      };
    }
    if (campaign.event !== 'SessionStart') return;

    const texts = await campaign.series(async (send) => {
      const results: RunResult[] = [];
      for (const source of STARTS) results.push(await send({ ...input, fields: { ...input.fields, source } }));
      return results.flatMap((result) => textOf(result) ?? []);
    });
    const [before, last] = texts.slice(-2);
    if (before === undefined || last === undefined || last.length <= before.length || !last.startsWith(before)) return;
    const fix = 'Add a line only if it is not there yet (grep -qxF), or give the hook the matcher "startup".';
    yield {
      cause: 'grows',
      // It is off unless someone sets a variable of the hook's own.
      severity: Object.keys(input.scene?.env ?? {}).some((name) => !name.startsWith('CLAUDE_')) ? 'note' : undefined,
      message: 'CLAUDE_ENV_FILE grows with each resume and each compaction.',
      fix,
      ...where,
      input,
      rounds: 3,
      output: last,
    };
  },
};

function textOf({ execution }: RunResult): string | undefined {
  return execution.written.find(({ path }) => path === ENV_FILE)?.text;
}
