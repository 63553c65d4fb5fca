import type { JsonPath } from '../protocol/types.ts';
import { isWithin } from '../support/system/paths.ts';
import { realPath } from '../support/system/stat.ts';
import type { Fault, Hook, Project, Wiring } from './types.ts';

/** The part of a project that lies in the named paths, with the faults that bear on it. */
export function narrow(project: Project, targets: string[]): Project {
  if (targets.length === 0) return project;
  const folders = [...targets, ...targets.map(realPath)];
  const isNamed = (path: string): boolean => folders.some((target) => isWithin(path, target));
  const hooks = project.hooks.filter((hook) => filesOf(hook).some(isNamed));
  const wiringFiles = project.wiringFiles.flatMap((file) => {
    if (isNamed(file.path)) return [file];
    const wirings = hooks.flatMap(({ wiring }) => (wiring?.in === file ? [wiring] : []));
    const faults = file.faults.filter((fault) => wirings.some((wiring) => bearsOn(fault, wiring)));
    return wirings.length > 0 ? [{ ...file, faults }] : [];
  });
  return { ...project, hooks, wiringFiles };
}

/** The absolute paths of a hook's wiring file and of the scripts that it starts. */
export function filesOf({ script, wiring }: Hook): string[] {
  const started = wiring?.started.map((each) => each.script.path) ?? [];
  return [...new Set([script?.path, wiring?.in.path, ...started])].filter((path) => path !== undefined);
}

/** The file that makes it a hook, and so says which project it belongs to. */
export function homeOf({ wiring, script }: Hook): string {
  return wiring?.in.path ?? script?.path ?? '/';
}

export function startsWith(path: JsonPath, start: JsonPath): boolean {
  return start.every((step, index) => step === path[index]);
}

function bearsOn({ path, voids, kind }: Fault, wiring: Wiring): boolean {
  return voids === 'file' || startsWith(wiring.path, kind === 'unknown-event' ? path : path.slice(0, -1));
}
