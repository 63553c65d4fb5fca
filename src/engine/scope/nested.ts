import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { discover } from '../../discover/discover.ts';
import { projectsAbove } from '../../discover/root.ts';
import { homeOf } from '../../discover/select.ts';
import type { Hook, Project } from '../../discover/types.ts';
import { readBaseline } from '../../store/baseline.ts';
import { inFolder, isIgnored, refuseStrayEntries } from '../../store/settings.ts';
import type { CheckOptions } from '../options.ts';
import { OWN_FILES } from './changed.ts';
import { type Scope, settingsOf } from './scope.ts';

/** A project in a subfolder, as a run that starts there sees it. */
export interface NestedScope extends Scope {
  /** Its path from the outer project. */
  folder: string;
  /** The ids that its hooks have in the outer project. */
  outerIds: Map<string, string>;
}

/** Takes the projects that have settings or a baseline of their own out of a scope. */
export function splitScope(scope: Scope, options: CheckOptions): { outer: Scope; nested: NestedScope[] } {
  const { project, settings } = scope;
  const ownerOf = (path: string): string | undefined =>
    projectsAbove(path, project.root).find((folder) => OWN_FILES.some((name) => existsSync(join(folder, name))));
  const wiringFiles = project.wiringFiles.filter(({ file }) => !settings.ignores(file));
  const roots = new Set(
    [...scope.listed.map(homeOf), ...wiringFiles.map(({ path }) => path)].flatMap((path) => ownerOf(path) ?? []),
  );
  if (roots.size === 0) return { outer: scope, nested: [] };

  const nested = [...roots].sort().map((root) => nestedScope(root, scope, (path) => ownerOf(path) === root, options));
  const moved = new Set(nested.flatMap(({ outerIds }) => [...outerIds.values()]));
  const stays = ({ id }: Hook): boolean => !moved.has(id);
  if (!options.paths?.length) {
    const hint = 'A project in a subfolder that has settings or a baseline takes entries from its own file only.';
    refuseStrayEntries(settings, project.hooks.filter(stays), hint);
  }
  const outer = {
    ...scope,
    project: { ...project, wiringFiles: project.wiringFiles.filter(({ path }) => !ownerOf(path)) },
    listed: scope.listed.filter(stays),
    chosen: scope.chosen.filter(stays),
  };
  return { outer, nested };
}

function nestedScope(root: string, outer: Scope, owns: (path: string) => boolean, options: CheckOptions): NestedScope {
  const folder = relative(outer.project.root, root);
  const found = discover({ cwd: root, paths: [root], user: options.user });
  const settings = inFolder(folder, () => {
    readBaseline(root);
    const own = settingsOf(found);
    refuseStrayEntries(own, found.hooks);
    return own;
  });

  // A hook whose script lies outside the folder has no counterpart, and stays with the outer project.
  const counterparts = new Map(outer.listed.filter((hook) => owns(homeOf(hook))).map((hook) => [keyOf(hook), hook]));
  const outerIds = new Map<string, string>();
  for (const hook of found.hooks) {
    const counterpart = counterparts.get(keyOf(hook));
    if (counterpart) outerIds.set(hook.id, counterpart.id);
  }
  const listed = found.hooks.filter((hook) => outerIds.has(hook.id) && !isIgnored(settings, hook));
  const chosen = listed.filter((hook) => outer.chosen.some(({ id }) => id === outerIds.get(hook.id)));
  const wanted = new Set(outer.project.wiringFiles.map(({ path }) => path).filter(owns));
  const project: Project = {
    ...found,
    wiringFiles: found.wiringFiles.filter(({ path }) => wanted.has(path)),
    // The outer project has named them already.
    problems: [],
    borrowed: outer.project.borrowed,
  };
  const isWhole = outer.isWhole && outerIds.size === found.hooks.length;
  return { project, settings, listed, chosen, isWhole, folder, outerIds };
}

function keyOf({ wiring, script }: Hook): string {
  return JSON.stringify([wiring?.in.path, wiring?.path, script?.path]);
}
