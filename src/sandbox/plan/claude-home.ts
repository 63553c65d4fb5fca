import { basename } from 'node:path';
import { isWithin } from '../../support/system/paths.ts';
import { pathsIn } from '../../support/system/read.ts';

/** What the client keeps beside the user's settings: the account, conversations, and what it noted during them. */
const PRIVATE = new Set([
  ...['.git', 'agent-memory', 'backups', 'cache', 'chrome', 'daemon', 'debug', 'downloads', 'feedback-bundles'],
  ...['file-history', 'history.jsonl', 'ide', 'image-cache', 'jobs', 'local', 'memory', 'paste-cache', 'plans'],
  ...['projects', 'session-env', 'sessions', 'shell-snapshots', 'stats-cache.json', 'statsig', 'tasks', 'teams'],
  ...['telemetry', 'todos', 'traces', 'transcripts', 'uploads', 'usage-data'],
]);
const ACCOUNT_FILE = /^\.(credentials|claude|config)\.json|^mcp-.*\.json$/;

/** For an entry of `~/.claude`. */
export function isPrivate(path: string): boolean {
  return PRIVATE.has(basename(path)) || ACCOUNT_FILE.test(basename(path));
}

/** What no hook may see of `~/.claude`. Of the plugins it sees those with a path in `needed`. */
export function privatePaths(folder: string, needed: string[]): string[] {
  const unneeded = (path: string): string[] => {
    if (needed.includes(path)) return [];
    return needed.some((one) => isWithin(one, path)) ? pathsIn(path).flatMap(unneeded) : [path];
  };
  return pathsIn(folder).flatMap((path) => {
    if (basename(path) === 'plugins') return pathsIn(path).flatMap(unneeded);
    return isPrivate(path) ? unneeded(path) : [];
  });
}
