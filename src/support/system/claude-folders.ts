import { join, resolve } from 'node:path';
import { realPath } from './stat.ts';

/** Where the client keeps the user's settings and plugins. CLAUDE_CONFIG_DIR takes the place of `~/.claude` altogether. */
export function configFolder(home: string): string {
  const named = process.env.CLAUDE_CONFIG_DIR;
  return named ? resolve(named) : join(home, '.claude');
}

/** The real paths of the user's set-up. With CLAUDE_CONFIG_DIR, `~/.claude` may still hold another account's files. */
export function claudeFolders(home: string): string[] {
  return [...new Set([configFolder(home), join(home, '.claude')].map(realPath))];
}
