import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { displayName, isWithin } from '../../support/system/paths.ts';
import { orUnreadable, readPart, readText } from '../../support/system/read.ts';
import { realPath } from '../../support/system/stat.ts';
import type { Script } from '../types.ts';
import { kindOf } from './language.ts';
import { markerLine } from './marker.ts';

interface ScriptOptions {
  home?: string;
  /** The words that its wiring puts in front of it. */
  runner?: string[];
}

/** Throws a `UserError` for a file that cannot be read. */
export function readScript(link: string, root: string, { home = homedir(), runner }: ScriptOptions = {}): Script {
  const path = realPath(link);
  const stats = orUnreadable(path, () => statSync(path));
  const compiled = stats.isFile() && orUnreadable(path, () => isCompiled(path));
  const source = compiled ? '' : readText(path);
  const executable = (stats.mode & 0o111) !== 0;
  const kind = kindOf(path, source, runner);
  const startsItself = compiled || (executable && /^#![^\r\n]*(\n|$)/.test(source));
  return {
    path,
    ...(link !== path && { via: link }),
    // Where a link leads out of the project differs from machine to machine, so the link names the script.
    file: displayName(isWithin(link, root) && !isWithin(path, root) ? link : path, root, home),
    language: kind.language,
    source,
    executable,
    markerLine: markerLine(source, kind.language),
    runner: startsItself ? [] : kind.runner,
  };
}

function isCompiled(path: string): boolean {
  return readPart(path, Buffer.alloc(128)).includes(0);
}
