import { suspectsIn, variablesIn } from '../../inputs/phantoms.ts';
import { namesOf, TOOL_NAMES } from '../../protocol/tools.ts';
import { modelOf } from '../../source/model.ts';
import { groupBy } from '../../support/lists.ts';
import { textOf } from '../../support/text/spans.ts';
import { replacement } from '../layout.ts';
import type { Mend, Problem } from '../types.ts';
import { nearest, nearestSites, type Site, sitesOf } from './site.ts';

export function* streamsByNumber(problem: Problem): Iterable<Mend> {
  for (const site of sitesOf(problem))
    yield* site.mend('Use the stream itself, not its name in /dev', site.code.streamsByNumber(), 'revives');
}

/** Until then the hook was sent only canaries, so more may come to light. */
export function* withoutShell(problem: Problem): Iterable<Mend> {
  for (const site of nearestSites(problem))
    for (const { edits } of nearest(site, site.code.shellCalls ?? []))
      yield* site.mend('Start the program without a shell', edits, 'revives');
}

/** A variable that the client never sets is set from the payload, so the rest of the script stays as it is. */
export function* variablesFromPayload(problem: Problem): Iterable<Mend> {
  const env = problem.hook?.wiring?.env ?? {};
  for (const site of sitesOf(problem)) {
    const phantoms = variablesIn(site.file.source).filter(({ name }) => isUsedIn(site, name) && !(name in env));
    if (!phantoms.some(({ name }) => name === problem.finding.cause)) continue;
    const names = phantoms.map(({ name }) => name).join(' and ');
    yield* site.mend(`Read ${names} from the JSON on stdin`, site.code.setFromPayload(phantoms), 'revives');
  }
}

/** In a shell, a name in quotes belongs to another program. */
function isUsedIn({ file }: Site, name: string): boolean {
  const isKey = file.language !== 'shell' && file.tokens.some(({ text }) => text === name);
  return isKey || (file.outline?.mentions.some((use) => use.name === name) ?? false);
}

/** Other objects may have a key of that name too, so each is tried by itself. */
export function* realField(problem: Problem): Iterable<Mend> {
  const { hook, project, finding } = problem;
  const suspects = hook?.wiring ? suspectsIn(modelOf(hook, project).code, hook.wiring.event) : [];
  const phantom = suspects.find(({ kind, name }) => kind === 'field' && name === finding.cause);
  if (!phantom) return;
  const { name, real } = phantom;
  for (const site of sitesOf(problem)) {
    for (const same of groupBy(site.code.redirects(name.split('.'), real.split('.')), ({ holder }) => holder)) {
      const edits = same.map(({ edit }) => edit);
      yield* site.mend(`Read ${real}, not ${name}`, edits, 'revives');
    }
  }
}

/** A matcher still takes a tool's former name, but the payload has today's. */
export function* realToolName(problem: Problem): Iterable<Mend> {
  const [, name] = /^tool_name (\w+)$/.exec(problem.finding.cause) ?? [];
  const tool = TOOL_NAMES.find((one) => name && [...namesOf(one), one.toLowerCase()].includes(name));
  if (!tool) return;
  const word = new RegExp(`\\b${name}\\b`);
  for (const site of nearestSites(problem)) {
    // A message may use the word too.
    const uses = site.file.tokens.filter(({ text }) => word.test(text) && !text.includes(' '));
    for (const use of nearest(site, uses)) {
      const edit = replacement(use, textOf(site.file.source, use).replace(word, tool));
      yield* site.mend(`Compare with ${tool}, as the payload names it`, [edit], 'revives');
    }
  }
}
