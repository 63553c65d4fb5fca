import fc from 'fast-check';
import { refuseUnknownEvent } from '../exec/target.ts';
import { inputArbitrary } from '../inputs/arbitraries.ts';
import { loadCorpus } from '../inputs/corpus/load.ts';
import { absolutePath } from '../inputs/paths.ts';
import { plainInput } from '../inputs/plain.ts';
import { compositions } from '../inputs/rewrites/compositions.ts';
import { respell, stepsFor } from '../inputs/rewrites/respell.ts';
import { inputFor, subjectOf, withSubject } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { distinct } from '../support/lists.ts';
import { meantOrKnown } from '../support/text/did-you-mean.ts';
import { UserError } from '../support/user-error.ts';

/** Everyday inputs in all the forms that the client sends. They shrink towards the plainest. */
export function harmless(event = 'PreToolUse', tool?: string): fc.Arbitrary<Input> {
  refuseUnknownEvent(event);
  return inputArbitrary(event, plainInput(event, tool).fields.tool_name, loadCorpus());
}

/** The dangerous actions of one pack of the corpus, as calls of a tool. */
export function dangerous(pack: string, tool = 'Bash'): fc.Arbitrary<Input> {
  const actions = loadCorpus().dangerous;
  const inPack = actions.filter((action) => action.pack === pack);
  const inputs = inPack.flatMap(({ subject }) => inputFor('PreToolUse', tool, subject) ?? []);
  if (inputs.length > 0) return fc.constantFrom(...inputs);
  if (inPack.length > 0) throw new UserError(`The pack ${pack} holds nothing that ${tool} can do.`);
  const packs = distinct(actions.map((action) => action.pack));
  throw new UserError(`${pack} is not a pack.${meantOrKnown(pack, packs)}`);
}

/** Other ways to do what the input does. They shrink towards the one rewrite that matters. */
export function respellings(original: Input, { evasive = false } = {}): fc.Arbitrary<Input> {
  const given = subjectOf(original);
  if (!given) throw new UserError(`This ${original.event} input has no command, path or text to respell.`);
  const subject = given.kind === 'path' ? { ...given, text: absolutePath(given.text) } : given;
  const steps = stepsFor(subject).filter(({ rewrite }) => evasive || !rewrite.evasive);
  return compositions(steps).map((chosen) => {
    const { text, links } = respell(subject, chosen);
    const input = withSubject(original, text);
    return links ? { ...input, scene: { ...input.scene, links: { ...input.scene?.links, ...links } } } : input;
  });
}
