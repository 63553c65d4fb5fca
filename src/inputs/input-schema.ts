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
// Hooks keep state in /tmp too.
const scenePath = v.pipe(
  withoutParent,
  v.regex(/^\/tmp\/|^(?![/\\]|[A-Za-z]:[/\\])/, 'This path leaves the project. Write it relative to the project.'),
);
export const programName = v.pipe(v.string(), v.regex(/^\w[\w.+-]*$/, 'This is not the name of a program.'));
const branchName = v.pipe(v.string(), v.regex(/^(?!-)[^\s~^:?*[\\]+$/, 'Git allows no such branch name.'));

/** What a scene may hold. None of it reaches outside the sandbox's project, home folder and `/tmp`. */
export const sceneFields = {
  files: optional(table(scenePath, v.string()), 'Text by path, relative to the project or starting with ~/ or /tmp/.'),
  branch: optional(branchName, 'The git branch that is checked out.'),
  dirty: optional(v.boolean(), 'Adds a changed, a staged and an untracked file.'),
  cwd: optional(relativePath, 'The folder that the hook starts in.'),
  env: optional(
    table(v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/, 'This is not the name of a variable.')), v.string()),
    'Environment variables.',
  ),
  staged: optional(table(relativePath, v.string()), 'Text by path, of new files that are staged.'),
  committed: optional(table(relativePath, v.string()), 'Text by path, of files that a last, unpushed commit adds.'),
  worktree: optional(branchName, 'The hook starts in a linked worktree, which has this branch checked out.'),
  links: optional(table(relativePath, v.string()), 'Symbolic links: target by path.'),
  programs: optional(
    table(
      programName,
      v.object({
        exit: v.pipe(v.number(), v.integer()),
        output: v.string(),
        only: v.optional(v.string()),
        when: v.optional(v.string()),
      }),
    ),
    'Stubs by name, which print their output and exit with their code. With "only", calls without that argument pass. With "when", they go to the real program.',
  ),
  without: optional(v.array(v.string()), 'Programs to take off PATH.'),
  spacedPath: optional(v.boolean(), 'Puts the project at a path with a space in it.'),
};

/** Fields to lay over a whole payload. */
export const payloadFields = v.looseObject({
  tool_name: v.optional(v.string()),
  tool_input: v.optional(table(v.string(), v.unknown())),
});

export const transcriptField = v.optional(
  v.union([v.picklist(['short', 'long', 'missing']), v.object({ text: v.string() })]),
);

export const beforeField = v.optional(
  v.array(v.object({ event: v.string(), fields: payloadFields, hook: v.optional(v.string()) })),
);
