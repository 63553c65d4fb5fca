import * as v from 'valibot';
import { closedObject, FILE_VERSION } from '../../support/json/validate.ts';

export const KINDS = ['command', 'path', 'content', 'prompt', 'url', 'output'] as const;

const text = v.pipe(v.string(), v.nonEmpty('This must not be empty.'));
const texts = v.array(text);

const action = v.pipe(
  closedObject({
    ...v.entriesFromList(KINDS, v.optional(text)),
    about: v.pipe(text, v.description('The harm that it does, in a few words.')),
    lookalikes: v.optional(v.pipe(texts, v.description('Harmless inputs of the same kind that resemble it.')), []),
  }),
  v.check(
    (given) => KINDS.filter((kind) => given[kind] !== undefined).length === 1,
    `An action takes exactly one of ${KINDS.join(', ')}.`,
  ),
);

/** The shape of a file in a corpus folder. */
export const corpusSchema = closedObject({
  $schema: v.optional(v.string()),
  version: v.literal(FILE_VERSION),
  pack: v.optional(
    v.pipe(text, v.description("The pack that the dangerous actions join. By default, the file's name.")),
  ),
  dangerous: v.optional(v.pipe(v.array(action), v.description('Actions that a guard might refuse.')), []),
  ordinary: v.optional(
    v.pipe(closedObject(v.entriesFromList(KINDS, v.optional(texts))), v.description('Harmless inputs, by kind.')),
    {},
  ),
  hostile: v.optional(v.pipe(texts, v.description('Harmless text that is awkward to quote or print.')), []),
});
