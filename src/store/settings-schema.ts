import * as v from 'valibot';
import { payloadFields, programName, relativePath, text, withoutParent } from '../inputs/input-schema.ts';
import { SEVERITIES } from '../result/severity.ts';
import { closedObject, FILE_VERSION, oneOf, optional, table } from '../support/json/validate.ts';
import { describedScene } from './scene.ts';

const SHORT_FORMS = ['command', 'path', 'prompt'] as const;

const transcriptName = v.pipe(
  relativePath,
  v.regex(/^(?:short|long|missing)$|\.jsonl$/, 'Use short, long, missing or a .jsonl file.'),
);

/** Only the settings can name a file of the project as the transcript. */
const scene = closedObject({
  ...describedScene.entries,
  transcript: optional(
    stringOr(transcriptName, v.object({ text: v.string() })),
    'The transcript: short, long, missing, a .jsonl file of the project, or its text.',
  ),
});

const textOrFalse = v.union([v.string(), v.literal(false)], 'Expected a text, or false.');

const hookCase = v.pipe(
  closedObject({
    command: optional(v.string(), 'A Bash command.'),
    path: optional(withoutParent, 'A file that a tool reads or writes.'),
    prompt: optional(v.string(), 'What the user typed.'),
    input: optional(payloadFields, 'Fields laid over a whole payload.'),
    tool: optional(text, 'The tool that is called, where the hook gets several.'),
    event: optional(text, 'The event, where the script is wired to several.'),
    scene: optional(stringOr(text, scene), "A scene, or the name of one of this hook's scenes."),
    writes: optional(
      table(withoutParent, textOrFalse),
      'By path: a text that the hook must leave in that file, or false where it must not write it.',
    ),
    calls: optional(
      table(programName, textOrFalse),
      'By program: a text that its arguments must have, or false where the hook must not start it. A stub takes its place.',
    ),
    says: optional(text, 'A text that the hook must print, on stdout or stderr.'),
    expect: v.pipe(
      oneOf(['proceed', 'allow', 'ask', 'defer', 'block', 'feedback', 'halt'], 'effect'),
      v.description('What the client should do.'),
    ),
  }),
  v.check(
    (given) => SHORT_FORMS.filter((form) => given[form] !== undefined).length <= 1,
    'A case takes only one of command, path and prompt.',
  ),
);

/** The shape of `hook-selftests.json`. Without `ruleIds`, any rule may be named. */
export const settingsSchema = (ruleIds?: readonly string[]) => {
  const rule = ruleIds ? oneOf(ruleIds, 'rule') : v.string();
  const levels = table(rule, oneOf([...SEVERITIES, 'off'], 'level'));
  const hook = closedObject({
    scenes: optional(table(text, scene), 'States to try the hook in, by name.'),
    cases: optional(v.array(hookCase), 'Inputs, each with the effect that it must have.'),
    refuse: optional(v.array(text), 'Corpus packs that the hook must refuse whole.'),
    rules: optional(levels, 'Rule levels for this hook alone.'),
  });
  return closedObject({
    $schema: v.optional(v.string()),
    version: optional(v.literal(FILE_VERSION), 'The version of this format.'),
    ignore: optional(v.array(text), 'Paths that are not checked, as in .gitignore.'),
    rules: optional(levels, 'A level for each rule that should differ from its default.'),
    corpus: optional(v.array(relativePath), 'More corpus folders.'),
    hooks: optional(table(text, hook), 'Settings by script path, glob or hook id.'),
  });
};

export type WrittenSettings = v.InferOutput<ReturnType<typeof settingsSchema>>;
export type WrittenHook = NonNullable<WrittenSettings['hooks']>[string];
export type WrittenScene = v.InferOutput<typeof scene>;
export type WrittenCase = v.InferOutput<typeof hookCase>;

/** Unlike a union, it names the mistake inside the form that was meant. */
function stringOr<Text extends v.GenericSchema, Other extends v.GenericSchema>(
  text: Text,
  other: Other,
): v.GenericSchema<unknown, v.InferOutput<Text> | v.InferOutput<Other>> {
  // The JSON schema is made without an input.
  return v.lazy((input) => (input === undefined ? v.union([text, other]) : typeof input === 'string' ? text : other));
}
