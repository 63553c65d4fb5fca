import * as v from 'valibot';
import { optional, table } from '../support/json/validate.ts';

export const text = v.pipe(v.string(), v.nonEmpty('This must not be empty.'));
export const withoutParent = v.pipe(
  text,
  v.regex(/^(?!(?:[\s\S]*\/)?\.\.(?:\/|$))/, 'A path must not climb with "..".'),
);
export const relativePath = v.pipe(
  withoutParent,
  v.regex(/^(?![/\\]|[A-Za-z]:[/\\])/, 'This path leaves the project. Write it relative to the project.'),
);
const scenePath = v.pipe(
  withoutParent,
  v.regex(/^\/tmp\/|^(?![/\\]|[A-Za-z]:[/\\])/, 'This path leaves the project. Write it relative to the project.'),
);

/** What every stored scene may hold. None of it reaches outside the project and the sandbox's home folder. */
export const sceneFields = {
  files: optional(table(relativePath, v.string()), 'Text by path, relative to the project or starting with ~/.'),
  branch: optional(
    v.pipe(v.string(), v.regex(/^(?!-)[^\s~^:?*[\\]+$/, 'Git allows no such branch name.')),
    'The git branch that is checked out.',
  ),
  dirty: optional(v.boolean(), 'Adds a changed, a staged and an untracked file.'),
  cwd: optional(relativePath, 'The folder that the hook starts in.'),
  env: optional(
    table(v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/, 'This is not the name of a variable.')), v.string()),
    'Environment variables.',
  ),
};

/** Fields to lay over a whole payload. */
export const payloadFields = v.looseObject({
  tool_name: v.optional(v.string()),
  tool_input: v.optional(table(v.string(), v.unknown())),
});

/** With those that only rules set up, and that come back in a finding. */
export const wholeSceneFields = {
  ...sceneFields,
  spacedPath: v.optional(v.boolean()),
  links: v.optional(table(relativePath, v.string())),
  without: v.optional(v.array(v.string())),
  programs: v.optional(
    table(
      v.pipe(v.string(), v.regex(/^\w[\w.+-]*$/, 'This is not the name of a program.')),
      v.object({ exit: v.pipe(v.number(), v.integer()), output: v.string() }),
    ),
  ),
  staged: v.optional(table(relativePath, v.string())),
  worktree: sceneFields.branch,
  // Hooks keep state in /tmp too.
  files: v.optional(table(scenePath, v.string())),
};

export const transcriptField = v.optional(
  v.union([v.picklist(['short', 'long', 'missing']), v.object({ text: v.string() })]),
);

export const beforeField = v.optional(
  v.array(v.object({ event: v.string(), fields: payloadFields, hook: v.optional(v.string()) })),
);
