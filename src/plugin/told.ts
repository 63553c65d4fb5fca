import { hash } from 'node:crypto';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../store/saved.ts';
import { pathsIn, readText } from '../support/system/read.ts';
import { isFile, statOf } from '../support/system/stat.ts';

const KEPT_MS = 30 * 24 * 60 * 60_000;

const folder = (): string => join(process.env.CLAUDE_PLUGIN_DATA || stateFolder(), 'told');
const fileOf = (author: string): string => join(folder(), hash('sha256', author).slice(0, 32));

/** The ids of the findings that this author has been told, or that were there before. */
export function knownTo(author: string): Set<string> {
  return new Set(isFile(fileOf(author)) ? readText(fileOf(author)).split('\n') : []);
}

/** Edits may be checked side by side, so the file is only added to. */
export function remember(author: string, ids: string[]): void {
  mkdirSync(folder(), { recursive: true });
  appendFileSync(fileOf(author), `${ids.join('\n')}\n`);
  const isOld = (path: string): boolean => Date.now() - (statOf(path)?.mtimeMs ?? 0) > KEPT_MS;
  for (const path of pathsIn(folder()).filter(isOld)) rmSync(path, { force: true });
}
