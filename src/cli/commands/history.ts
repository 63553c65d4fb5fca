import { history } from '../../history/history.ts';
import type { HistoryProgress } from '../../history/types.ts';
import { historyText } from '../../report/history.ts';
import { jsonText } from '../../report/json-text.ts';
import { painter } from '../../report/text/paint.ts';
import { plural } from '../../support/text/plural.ts';
import { emit, wantsColour } from '../output.ts';
import { statusLine } from '../progress.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: `Sends the tool calls of your past conversations in this project to its guards, in the sandbox, and lists what each
would refuse or approve. Calls are judged against today's tree. It stores nothing, and hides what looks like a secret.
Exit 0: the list is printed. Exit 2: no call could be judged.`,
  example: 'hook-selftests history --against HEAD',
  options: ['against', 'plain-format', 'output', 'all-calls', 'user', 'jobs', 'cold'],

  async run(paths, options, signal) {
    const { against, 'plain-format': format, output, user, jobs, cold } = options;
    let progress: HistoryProgress | undefined;
    const endStatus = statusLine(() =>
      progress
        ? `${progress.filesRead}/${plural(progress.files, 'file')}, ${plural(progress.calls, 'call')}`
        : 'Trying the guards with harmless calls',
    );
    const onCall = (latest: HistoryProgress): void => {
      progress = latest;
    };
    const report = await history({ paths, against, user, jobs, warm: !cold, signal, onCall }).finally(endStatus);
    if (signal.aborted) return 2;
    const paint = painter(!output && wantsColour(process.stdout));
    emit(format === 'json' ? jsonText(report) : historyText(report, paint, options['all-calls']), output);
    return report.judgedCalls === 0 && report.notJudged.length > 0 ? 2 : 0;
  },
};
