import { basename } from 'node:path';
import { withShortPaths } from '../../inputs/paths.ts';
import { SESSION } from '../../inputs/payload/stage.ts';
import type { Campaign } from '../../search/campaign.ts';
import { inScene } from '../../search/slots.ts';
import { lineKey } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic } from '../types.ts';
import { filesReadIn } from './files-read.ts';

const VARIABLE = 'CLAUDE_SESSION_ID';
const MOST_TRIES = 3;

/** State that would be named after the session, if only the variable were set. */
export async function* sharedBySessions(campaign: Campaign): AsyncIterable<Diagnostic> {
  if (!campaign.model.code.includes(VARIABLE)) return;
  const readers = plainestFirst(campaign.results).filter((result) => filesReadIn(result).length > 0);
  for (const result of distinct(readers, (one) => filesReadIn(one).map(lineKey).join()).slice(0, MOST_TRIES)) {
    const named = await campaign.try(inScene(result.input, { env: { [VARIABLE]: SESSION } }), { trace: true });
    const own = filesReadIn(named).filter(({ name }) => name.includes(SESSION.slice(0, 8)));
    const places = own.map(lineKey);
    const isOfSession = (name: string): boolean => own.some((one) => one.name === name);
    const shared = filesReadIn(result).find((read) => places.includes(lineKey(read)) && !isOfSession(read.name));
    // A name with a number in it has fallen back on a process id or the date.
    if (!shared || /\d{2}/.test(basename(shared.name))) continue;
    yield {
      cause: 'session variable',
      message: `The client sets no ${VARIABLE}, so all sessions share the state in ${withShortPaths(shared.name)}.`,
      fix: 'Name the file after session_id from the payload.',
      names: VARIABLE,
      input: result.input,
    };
    return;
  }
}
