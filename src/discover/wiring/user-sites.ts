import { dirname, join } from 'node:path';
import { isWithin } from '../../support/system/paths.ts';
import { pathsIn } from '../../support/system/read.ts';
import { isFile, isFolder } from '../../support/system/stat.ts';
import { walkFolder } from '../files.ts';
import type { Search } from '../search.ts';
import { hasManifest, inClaudeHome, markdownKind, type Site } from './sites.ts';

/** Managed settings, and the settings, skills, agents and commands in ~/.claude. */
export function userSites(claudeHome: string, search: Search, managedFolder = defaultManagedFolder()): Site[] {
  const site = (path: string): Omit<Site, 'kind'> => inClaudeHome(path, claudeHome, search.root);
  const dropIns = filesIn(join(managedFolder, 'managed-settings.d'), search).filter(
    (path) => path.endsWith('.json') && dirname(dirname(path)) === managedFolder,
  );
  const managed = [join(managedFolder, 'managed-settings.json'), ...dropIns].filter(isFile);
  const plugins = pathsIn(join(claudeHome, 'skills')).filter(hasManifest);
  const markdown = ['skills', 'agents', 'commands']
    .flatMap((name) => filesIn(join(claudeHome, name), search))
    .filter((path) => !plugins.some((folder) => isWithin(path, folder)));
  return [
    ...managed.map((path): Site => ({ ...site(path), kind: 'settings', layer: 'managed' })),
    ...[join(claudeHome, 'settings.json')]
      .filter(isFile)
      .map((path): Site => ({ ...site(path), kind: 'settings', layer: 'user' })),
    ...markdown.flatMap((path) => {
      const kind = markdownKind(path.slice(claudeHome.length));
      return kind ? [{ ...site(path), kind }] : [];
    }),
  ];
}

export function filesIn(folder: string, search: Search): string[] {
  return isFolder(folder) ? walkFolder(folder, search, new Set()).sort() : [];
}

function defaultManagedFolder(): string {
  const system = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
  return process.env.HOOK_SELFTESTS_MANAGED_DIR || system;
}
