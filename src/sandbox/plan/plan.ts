import { existsSync, mkdirSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { packageFile } from '../../package-files.ts';
import { isWithin } from '../../support/system/paths.ts';
import { copyFolder } from '../files.ts';
import type { Repository } from '../git/repository.ts';
import type { Plan, Shown } from '../messages.ts';
import type { Backend, SandboxOptions } from '../types.ts';
import { cleanEnvironment } from './environment.ts';
import { largeIgnoredFolders } from './large-folders.ts';
import { mountPoints } from './mount-points.ts';
import { findProgram, findToolchains, linksIntoHome, shownAs } from './toolchains.ts';

/** What the client keeps in `~/.claude` of the user's account and conversations. */
const PRIVATE_IN_CLAUDE_HOME = [
  ...['.credentials.json', '.git', 'backups', 'debug', 'file-history', 'history.jsonl', 'ide', 'local'],
  ...['paste-cache', 'projects', 'session-env', 'sessions', 'shell-snapshots', 'statsig', 'todos'],
];

export interface Site extends SandboxOptions {
  scratch: string;
  home: string;
  tree: string;
  repository?: Repository;
}

/** Decides what hooks see. `shownStores` is where they find the history of the user's repository. */
export async function makePlan(site: Site, method: Plan['method'], backend: Backend): Promise<SitePlan> {
  const { root, tree, home, scratch, repository, show = [] } = site;
  const toolchains = findToolchains(home);
  const asked = shownAs('read', [...show, packageFile('dist/programs')]);
  const stores = (repository?.objectStores ?? []).map(
    (source, index): Shown => ({
      source,
      target: method === 'copy' ? source : `/run/history/${index}`,
      access: 'read',
    }),
  );
  const claudeHome = planClaudeHome(site, method);
  const isAskedFor = (program: string): boolean => show.some((path) => isWithin(program, realpathSync(path)));
  const clients = findProgram('claude').map((path) => realpathSync(path));
  const layers = join(scratch, 'layers');
  mkdirSync(layers, { recursive: true });

  // With no sandbox, a link would let a hook write to the real thing.
  const reachable = backend === 'none' ? toolchains.filter(({ access }) => access === 'read') : toolchains;
  const plan: Omit<Plan, 'folder'> = {
    method,
    layers,
    root,
    tree,
    treeSource: method === 'overlay' && !canOverlay(tree) ? copyOnce(tree, join(scratch, 'tree')) : tree,
    linked: method === 'copy' ? await linkLargeFolders(site, backend) : {},
    shown: [
      ...[...toolchains, ...asked].filter(({ target }) => !isWithin(target, tree)),
      ...stores,
      ...claudeHome.shown,
    ],
    homeLinks: { ...linksIntoHome(method === 'copy' ? reachable : toolchains, home), ...claudeHome.links },
    covered: Object.fromEntries(clients.filter((path) => !isAskedFor(path)).map((path) => [path, 'claude'])),
    env: cleanEnvironment(),
    userHome: home,
    uid: process.getuid?.() ?? 0,
    gid: process.getgid?.() ?? 0,
    pidNamespace: method === 'overlay' ? readlinkSync('/proc/self/ns/pid') : undefined,
  };
  return { plan, shownStores: stores.map(({ target }) => target) };
}

export interface SitePlan {
  plan: Omit<Plan, 'folder'>;
  shownStores: string[];
}

/** An overlay cannot reach past a mount, nor write to files of a user that the namespace does not know. */
function canOverlay(tree: string): boolean {
  const { uid, gid } = statSync(tree);
  const hasMounts = mountPoints().some((point) => point !== tree && isWithin(point, tree));
  return uid === process.getuid?.() && gid === process.getgid?.() && !hasMounts;
}

function copyOnce(from: string, to: string, leftOut = ['.git']): string {
  const paths = leftOut.map((name) => join(from, name));
  if (!existsSync(to)) copyFolder(from, to, paths);
  return to;
}

async function linkLargeFolders({ tree, scratch }: Site, backend: Backend): Promise<Record<string, string>> {
  const folders = await largeIgnoredFolders(tree);
  const targetOf = (folder: string, index: number): string =>
    backend === 'none' ? copyOnce(folder, join(scratch, 'large', String(index), basename(folder))) : folder;
  return Object.fromEntries(folders.map((folder, index) => [relative(tree, folder), targetOf(folder, index)]));
}

function planClaudeHome(site: Site, method: Plan['method']): { shown: Shown[]; links: Record<string, string> } {
  const { claudeHome, tree, scratch } = site;
  if (!claudeHome || !existsSync(claudeHome)) return { shown: [], links: {} };
  const shown: Shown[] = [];
  if (!isWithin(claudeHome, tree)) {
    const source = copyOnce(claudeHome, join(scratch, 'claude-home'), PRIVATE_IN_CLAUDE_HOME);
    shown.push({ source, target: method === 'copy' ? source : claudeHome, access: 'write' });
  }
  const names = readdirSync(claudeHome).filter((name) => !PRIVATE_IN_CLAUDE_HOME.includes(name));
  const folder = shown[0]?.target ?? claudeHome;
  return { shown, links: Object.fromEntries(names.map((name) => [`.claude/${name}`, join(folder, name)])) };
}
