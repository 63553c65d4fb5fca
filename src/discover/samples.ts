import { dirname } from 'node:path';
import { isWithin } from '../support/system/paths.ts';
import type { Search } from './search.ts';
import type { Site } from './wiring/sites.ts';

const FIXTURES = /\/(_*fixtures?_*|test[-_]?(data|fixtures)|[^/]*\{\{[^/]*)\//i;
const TESTS_AND_TEMPLATES = /\/(_*(tests?|specs?|e2e)_*|[._]?templates?|scaffolds?|skeletons?)\//i;

/** Whether a site is part of a test or a template: such wiring is broken on purpose, or complete only once installed. */
export function isSample({ path, owner, scope }: Site, search: Search): boolean {
  if (search.targets.some((target) => isWithin(target, owner))) return false;
  // A plugin or a skill may be called `test` or `templates` itself.
  const folder = `${below(scope === 'package' ? dirname(owner) : owner, path, search)}/`;
  return FIXTURES.test(folder) || TESTS_AND_TEMPLATES.test(folder);
}

export function isFixture(path: string, search: Search): boolean {
  return FIXTURES.test(below(path, path, search));
}

/** The part of `folder` that the user did not name. */
function below(folder: string, path: string, { root, targets }: Search): string {
  const named = targets.filter((target) => isWithin(path, target));
  return folder.slice(Math.max(root.length, ...named.map((target) => target.length)));
}
