import { discover } from '../../discover/discover.ts';
import { refuseEmpty } from '../../discover/nothing-found.ts';
import { listJson, listText } from '../../report/list.ts';
import { painter } from '../../report/text/paint.ts';
import { isIgnored, readSettings } from '../../store/settings.ts';
import { emit, wantsColour } from '../output.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: 'Shows every hook: where it is wired, its script, and whether it has a self-test. It runs nothing.',
  example: 'hook-selftests list --format json',
  options: ['plain-format', 'output', 'user'],

  async run(paths, { 'plain-format': format, output, user }) {
    const found = discover({ cwd: process.cwd(), paths, user });
    refuseEmpty(found, paths);
    const settings = readSettings(found.root);
    const project = {
      ...found,
      hooks: found.hooks.filter((hook) => !isIgnored(settings, hook)),
      wiringFiles: found.wiringFiles.filter(({ file }) => !settings.ignores(file)),
    };
    const paint = painter(!output && wantsColour(process.stdout));
    emit(format === 'json' ? listJson(project) : listText(project, paint, user), output);
    return 0;
  },
};
