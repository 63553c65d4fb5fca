import { existsSync, rmSync } from 'node:fs';
import { availableParallelism, homedir } from 'node:os';
import { relative } from 'node:path';
import { isWithin } from '../support/system/paths.ts';
import { realPath } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { backendsToTry } from './backends/backends.ts';
import { makeProofFolder, prove } from './backends/proof.ts';
import { SandboxUnavailable } from './backends/unavailable.ts';
import { gitLayers } from './git/layers.ts';
import { findRepository } from './git/repository.ts';
import { makePlan, type Site } from './plan/plan.ts';
import { pool } from './pool.ts';
import { makeScratch } from './scratch.ts';
import type { Backend, Sandbox, SandboxOptions } from './types.ts';
import { Worker } from './worker.ts';

/** Each job holds a sandbox in memory, so a large machine does not get one for every core. */
export const defaultJobs = (): number => Math.min(availableParallelism(), 8);

/** Opens the first back end that proves itself, or throws `SandboxUnavailable`. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const home = realPath(homedir());
  if (isWithin('/usr', options.root)) throw new UserError('The root folder cannot be a project.');
  const repository = await findRepository(options.root, home);
  const tree = repository?.tree ?? options.root;
  const scratch = await makeScratch(tree);
  const causes: string[] = [];
  for (const backend of options.backend ? [options.backend] : backendsToTry()) {
    try {
      return await openWith(backend, { ...options, home, tree, repository, scratch: scratch.path }, scratch.remove);
    } catch (error) {
      const cause = (error as Error).message.split('\n')[0]?.replaceAll(scratch.path, 'SCRATCH');
      causes.push(`${backend}: ${cause}`);
    }
  }
  scratch.remove();
  throw new SandboxUnavailable(causes);
}

async function openWith(backend: Backend, site: Site, removeScratch: () => void): Promise<Sandbox> {
  const proofFolder = makeProofFolder(site.scratch);
  const show = [...(site.show ?? []).filter(existsSync), proofFolder];
  const { plan, shownStores } = await makePlan({ ...site, show }, backend);
  const first = new Worker(plan, site.scratch);
  const others = Array.from({ length: (site.jobs ?? defaultJobs()) - 1 }, () => new Worker(plan, site.scratch));
  const workers = [first, ...others];
  const inTree = (paths: string[]): string[] =>
    paths.filter((path) => isWithin(path, plan.tree)).map((path) => relative(plan.tree, path));
  const layersFor = gitLayers(plan.layers, site.root, {
    tree: plan.tree,
    source: plan.treeSource,
    repository: site.repository,
    shownStores,
    linked: inTree(Object.keys(plan.linked)),
    adapted: inTree([...Object.keys(plan.links), ...plan.moved.scripts]),
  });
  const stop = (): Promise<unknown> => Promise.all(workers.map((worker) => worker.close()));

  const proof = backend === 'none' ? first.start() : prove(first, proofFolder);
  // Neither runs a hook, so neither need wait for the proof. Whoever needs them hears of a failure.
  const ahead = Promise.allSettled([layersFor({}), others[0]?.start()]);
  try {
    await proof;
  } catch (error) {
    await Promise.all([stop(), ahead]);
    rmSync(plan.layers, { recursive: true, force: true });
    throw error;
  }
  const close = async (): Promise<void> => {
    await Promise.all([stop(), ahead]);
    removeScratch();
  };
  return { backend, ...pool(workers, layersFor), close };
}
