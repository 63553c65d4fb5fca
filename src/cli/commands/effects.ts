import { effects } from '../../effects/effects.ts';
import { effectsText } from '../../report/effects.ts';
import { jsonText } from '../../report/json-text.ts';
import { painter } from '../../report/text/paint.ts';
import { emit, wantsColour } from '../output.ts';
import { checkOptions } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: `Runs each hook in the sandbox, and shows what it reads, writes, starts and tries to send.
It describes a careless hook, and is no defence against one that hides what it does.`,
  example: 'hook-selftests effects ~/Downloads/some-plugin',
  options: ['plain-format', 'output', 'user', 'jobs', 'event', 'tool'],

  async run(paths, options, signal) {
    const { 'plain-format': format, output } = options;
    const report = await effects(checkOptions(paths, options, signal));
    if (signal.aborted) return 2;
    const paint = painter(!output && wantsColour(process.stdout));
    emit(format === 'json' ? jsonText(report) : effectsText(report, paint), output);
    return 0;
  },
};
