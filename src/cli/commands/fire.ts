import { fire } from '../../api/fire.ts';
import { refuseUnknownEvent } from '../../exec/target.ts';
import { firingText } from '../../report/firing.ts';
import { jsonText } from '../../report/json-text.ts';
import { USERS_LEFT_OUT } from '../../report/list.ts';
import { painter } from '../../report/text/paint.ts';
import { UserError } from '../../support/user-error.ts';
import { fireInput } from '../fire-input.ts';
import { emit, wantsColour } from '../output.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: 'EVENT [PATH...]',
  about: 'Sends one event through the wiring: which handlers fire, what they answer, and what the client does.',
  example: "hook-selftests fire PreToolUse --bash 'git push --force'",
  options: [
    ...(['bash', 'write-path', 'prompt', 'tool', 'input', 'scene', 'hook', 'rounds', 'trace'] as const),
    ...(['client', 'http', 'user', 'no-sandbox', 'plain-format', 'output'] as const),
  ],

  async run([event, ...paths], options, signal) {
    if (event === undefined) throw new UserError(`fire needs an event, as in: ${command.example}`);
    refuseUnknownEvent(event);
    const { hook, rounds, trace, client, http, user, output } = options;
    const backend = options['no-sandbox'] ? 'none' : undefined;
    const input = await fireInput(event, options);
    const firing = await fire(input, { paths, hook, rounds, trace, client, http, user, backend, signal });
    const paint = painter(!output && wantsColour(process.stdout));
    const leftOut = user || hook ? '' : `${paint(USERS_LEFT_OUT, 'dim')}\n`;
    emit(options['plain-format'] === 'json' ? jsonText(firing) : firingText(firing, paint) + leftOut, output);
    return 0;
  },
};
