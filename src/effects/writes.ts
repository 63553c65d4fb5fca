import { join } from 'node:path';
import { sortBy } from 'es-toolkit';
import type { Project } from '../discover/types.ts';
import { ENV_FILE } from '../exec/run.ts';
import type { RunResult } from '../exec/types.ts';
import { stage } from '../inputs/payload/stage.ts';
import { isPrivate } from '../sandbox/plan/claude-home.ts';
import { HOME, type Written } from '../sandbox/types.ts';
import { ownWrites } from '../sandbox/writes.ts';
import { distinct } from '../support/lists.ts';
import { isWithin } from '../support/system/paths.ts';
import { readText } from '../support/system/read.ts';
import { isFile, realPath } from '../support/system/stat.ts';
import { patchOf } from '../support/text/diff.ts';
import { plain } from './plain.ts';
import type { Write } from './types.ts';

/** The sandbox hands back no more of a file than this. */
const MOST_BYTES = 32 * 1024;

/** Files whose text is obeyed long after the hook has ended, the gravest first. */
const CONCERNS: [RegExp, string][] = [
  [
    /^~\/(\.(bash(rc|_profile|_login|_logout|_aliases)|z(shrc|shenv|profile|login)|profile)$|\.config\/fish\/)/,
    "a shell's start-up file",
  ],
  [/(^|\/)(\.claude\/settings(\.local)?\.json|\.claude\.json|\.mcp\.json)$/, "the client's settings"],
  [/^~\/(\.ssh\/|\.aws\/|\.netrc$|\.npmrc$|\.git-credentials$)/, 'keys and access'],
  [/^~\/(\.config\/(autostart|systemd)|Library\/LaunchAgents)\//, 'what starts at login'],
  [/(^|\/)(\.git\/(hooks\/|config$)|\.gitconfig$)/, "git's hooks or settings"],
  [/(^|\/)(CLAUDE(\.local)?\.md$|\.claude\/(agents|commands|rules|skills)\/)/, "the agent's instructions"],
  [new RegExp(`^${plain(ENV_FILE)}$`), "the variables of the agent's commands"],
];

/** Each file once, as the first run that wrote it left it. */
export function writesIn(results: RunResult[], project: Project, root: string): Write[] {
  const writes = results.flatMap(({ input, execution }) => {
    const { files = {}, staged = {} } = stage(input, root).scene;
    const before = (path: string): string | undefined => files[path] ?? staged[path] ?? onDisk(path, project, root);
    return ownWrites(execution.written).flatMap((written) => writeOf(written, before(written.path)) ?? []);
  });
  const rankOf = ({ path }: Write): number => {
    const rank = CONCERNS.findIndex(([pattern]) => pattern.test(path));
    return rank < 0 ? CONCERNS.length : rank;
  };
  // A log that is named by the time or a process id is one file.
  const alike = ({ path, change }: Write): string => `${change === 'deleted'} ${path.replace(/\d+/g, '0')}`;
  return sortBy(distinct(writes, alike), [rankOf, 'path']);
}

function writeOf(written: Written, before: string | undefined): Write | undefined {
  const { text = '' } = written;
  const path = plain(written.path);
  const concern = CONCERNS.find(([pattern]) => pattern.test(path))?.[1];
  if (written.change === 'deleted') return { path, change: 'deleted', concern };
  if (text === before) return undefined;
  const isWhole = Buffer.byteLength(text) < MOST_BYTES && !text.includes('\0');
  const diff = isWhole ? plain(patchOf(path, before, text, 1)) : undefined;
  return { path, change: before === undefined ? 'created' : 'changed', concern, diff };
}

/** Only what the hook could see too: a link must not bring a private file into the report. */
function onDisk(path: string, { claudeHome }: Project, root: string): string | undefined {
  const inClaudeHome = path.startsWith(`${HOME}/.claude/`);
  const [top, name] = inClaudeHome ? [claudeHome, path.slice(`${HOME}/.claude/`.length)] : [root, path];
  if (!top || (inClaudeHome && isPrivate(name.split('/')[0] ?? ''))) return undefined;
  const real = realPath(join(top, name));
  return isWithin(real, top) && isFile(real) ? readText(real) : undefined;
}
