import { resolve } from 'node:path';
import { discover as discoverIn } from '../discover/discover.ts';
import { refuseEmpty } from '../discover/nothing-found.ts';
import type { DiscoverOptions, Project } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import { sandboxFor } from '../exec/sandbox.ts';
import { refuseUnknownEvent } from '../exec/target.ts';
import { fireIn } from '../fire/fire-in.ts';
import type { Firing } from '../fire/types.ts';
import type { Input } from '../inputs/types.ts';
import { realPath } from '../support/system/stat.ts';
import type { FireOptions } from './fire.ts';

/** A project whose sandbox stays open, for many inputs. */
export interface OpenProject extends Project {
  /** Each input starts from the same state. */
  fire(input: Input, options?: Pick<FireOptions, 'hook' | 'rounds' | 'http'>): Promise<Firing>;
  close(): Promise<void>;
}

/** Finds the hooks, by default those of the project around the working directory. It runs nothing. */
export function discover({ cwd = process.cwd(), ...options }: Partial<DiscoverOptions> = {}): Project {
  return discoverIn({ cwd, ...options });
}

export async function openProject(
  options: Pick<CheckOptions, 'cwd' | 'paths' | 'user' | 'jobs' | 'backend'> = {},
): Promise<OpenProject> {
  const { cwd = process.cwd(), paths = [], user, jobs, backend } = options;
  const project = discover({ cwd, paths, user });
  refuseEmpty(project, paths);
  const named = paths.map((path) => realPath(resolve(cwd, path)));
  const sandbox = await sandboxFor(project, { jobs, backend });
  return {
    ...project,
    close: sandbox.close,
    async fire(input, selection) {
      refuseUnknownEvent(input.event);
      return fireIn(sandbox, project, input, { ...selection, named });
    },
  };
}
