import { once } from 'es-toolkit';
import { discover } from '../discover/discover.ts';
import type { Hook, Project } from '../discover/types.ts';
import { withSandbox } from '../exec/sandbox.ts';
import { type Corpus, loadCorpus } from '../inputs/corpus/load.ts';
import { defaultJobs } from '../sandbox/open.ts';
import type { Sandbox } from '../sandbox/types.ts';
import type { Settings } from '../store/settings.ts';
import type { CheckOptions } from './options.ts';
import type { Scope } from './scope/scope.ts';

/** Fixed, so that the same tree gives the same report. */
export const QUICK_SEED = 1;

/** What all hooks of one run share. */
export interface Session {
  options: CheckOptions;
  project: Project;
  /** Also those that no PATH names, since they answer the same events. */
  allHooks(): Hook[];
  settings: Settings;
  sandbox: Sandbox;
  jobs: number;
  seed: number;
  corpus(): Corpus;
}

export async function withSession<T>(
  { project, settings }: Scope,
  options: CheckOptions & { seed: number },
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const { jobs = defaultJobs(), backend, seed, signal, paths = [], user } = options;
  const corpus = once(() => loadCorpus(settings.corpus, project.root));
  const allHooks = once(
    () => (paths.length === 0 ? project : discover({ cwd: project.root, paths: [project.root], user })).hooks,
  );
  return withSandbox(project, { jobs, backend, signal }, (sandbox) =>
    use({ options, project, allHooks, settings, sandbox, jobs, seed, corpus }),
  );
}
