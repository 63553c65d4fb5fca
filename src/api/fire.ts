import { resolve } from 'node:path';
import { discover } from '../discover/discover.ts';
import { refuseEmpty } from '../discover/nothing-found.ts';
import type { Project } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import { withSandbox } from '../exec/sandbox.ts';
import { hooksOn, type Selection } from '../exec/select.ts';
import { refuseUnknownEvent, targetOf } from '../exec/target.ts';
import { type FireInOptions, fireIn } from '../fire/fire-in.ts';
import type { Firing } from '../fire/types.ts';
import { plainInput } from '../inputs/plain.ts';
import type { Input } from '../inputs/types.ts';
import { factsOf } from '../protocol/events.ts';
import { TOOL_NAMES, toolFacts } from '../protocol/tools.ts';
import { isFile, realPath } from '../support/system/stat.ts';

export interface FireOptions
  extends Omit<FireInOptions, 'named'>,
    Pick<CheckOptions, 'cwd' | 'paths' | 'user' | 'client' | 'backend' | 'signal'> {}

/** Sends one event through the wiring, and says what the client would do. Throws `UserError` where it cannot. */
export async function fire(given: Input, options: FireOptions = {}): Promise<Firing> {
  const { cwd = process.cwd(), user, hook, client, backend, signal } = options;
  refuseUnknownEvent(given.event);
  const { project, paths } = findProject(cwd, options.paths ?? [], user, hook);
  const selection = { hook, named: paths.map((path) => realPath(resolve(cwd, path))) };
  const input = withTool(given, project, selection);

  return withSandbox(project, { jobs: 1, backend, signal }, async (sandbox) => {
    const firing = await fireIn(sandbox, project, input, { ...options, ...selection });
    if (!client) return firing;
    const [{ withClient }, { secondOpinion }] = await Promise.all([
      import('../client/open.ts'),
      import('../client/second-opinion.ts'),
    ]);
    return withClient(resolve(cwd, client), project, { backend, signal }, (real) =>
      secondOpinion(real, project, { ...input, fields: firing.input }, firing, selection),
    );
  });
}

/** A script that is neither wired nor marked is found only by its path, which is also its id. */
function findProject(
  cwd: string,
  paths: string[],
  user?: boolean,
  hook?: string,
): { project: Project; paths: string[] } {
  const project = discover({ cwd, paths, user });
  const isUnseen = hook !== undefined && paths.length === 0 && !project.hooks.some(({ id }) => id === hook);
  const script = isUnseen && [cwd, project.root].map((folder) => resolve(folder, hook)).find(isFile);
  if (script) return findProject(cwd, [script], user);
  refuseEmpty(project, paths);
  return { project, paths };
}

/** Where the input names no tool, it is a call that some hook is wired to: one of Bash, if possible. */
function withTool(input: Input, project: Project, selection: Selection): Input {
  const { event, fields } = input;
  if (!factsOf(event).hasTool || fields.tool_name) return input;
  const reached = hooksOn(project, event, selection).flatMap(
    (hook) => targetOf(hook, hook.script?.source ?? '', [], { event })?.tools ?? [],
  );
  const keys = Object.keys(fields.tool_input ?? {});
  const fitting = [...reached, ...TOOL_NAMES].filter((tool) =>
    keys.every((key) => toolFacts(tool).input?.includes(key)),
  );
  const tool = keys.length === 0 && reached.includes('Bash') ? 'Bash' : fitting[0];
  return { ...input, fields: { ...plainInput(event, tool).fields, ...fields } };
}
