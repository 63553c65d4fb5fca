import * as v from 'valibot';
import { closedObject, FILE_VERSION, oneOf } from './validate.ts';

const SHORT_FORMS = ['command', 'path', 'prompt'] as const;

const text = v.pipe(v.string(), v.nonEmpty('This must not be empty.'));
const withoutParent = v.pipe(text, v.regex(/^(?!(?:[\s\S]*\/)?\.\.(?:\/|$))/, 'A path must not climb with "..".'));
const relativePath = v.pipe(
  withoutParent,
  v.regex(/^(?![/\\]|[A-Za-z]:[/\\])/, 'This path leaves the project. Write it relative to the project.'),
);

const scene = closedObject({
  files: optional(v.record(relativePath, v.string()), 'Text by path, relative to the project or starting with ~/.'),
  branch: optional(
    v.pipe(v.string(), v.regex(/^(?!-)[^\s~^:?*[\\]+$/, 'Git allows no such branch name.')),
    'The git branch that is checked out.',
  ),
  dirty: optional(v.boolean(), 'Adds a changed, a staged and an untracked file.'),
  cwd: optional(relativePath, 'The folder that the hook starts in.'),
  env: optional(
    v.record(v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/, 'This is not the name of a variable.')), v.string()),
    'Environment variables.',
  ),
  transcript: optional(
    v.pipe(relativePath, v.regex(/^(?:short|long|missing)$|\.jsonl$/, 'Use short, long, missing or a .jsonl file.')),
    'The transcript: short, long, missing, or a .jsonl file of the project.',
  ),
});

const hookCase = v.pipe(
  closedObject({
    command: optional(v.string(), 'A Bash command.'),
    path: optional(withoutParent, 'A file that a tool reads or writes.'),
    prompt: optional(v.string(), 'What the user typed.'),
    input: optional(v.record(v.string(), v.unknown()), 'Fields laid over a whole payload.'),
    tool: optional(text, 'The tool that is called, where the hook gets several.'),
    event: optional(text, 'The event, where the script is wired to several.'),
    scene: optional(text, "The name of one of this hook's scenes."),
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
  const levels = v.record(rule, oneOf(['error', 'warning', 'note', 'off'], 'level'));
  const hook = closedObject({
    scenes: optional(v.record(text, scene), 'States to try the hook in, by name.'),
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
    hooks: optional(v.record(text, hook), 'Settings by script path, glob or hook id.'),
  });
};

export type WrittenSettings = v.InferOutput<ReturnType<typeof settingsSchema>>;
export type WrittenHook = NonNullable<WrittenSettings['hooks']>[string];
export type WrittenScene = v.InferOutput<typeof scene>;
export type WrittenCase = v.InferOutput<typeof hookCase>;

function optional<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}
