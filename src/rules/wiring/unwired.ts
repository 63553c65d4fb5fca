import { homedir } from 'node:os';
import { basename, extname } from 'node:path';
import { hooksFoldersOf } from '../../discover/nothing-found.ts';
import { hasScriptExtension } from '../../discover/scripts/language.ts';
import { modelOf } from '../../source/model.ts';
import { displayName, isWithin } from '../../support/system/paths.ts';
import { attempt, pathsIn, readText } from '../../support/system/read.ts';
import { isFile, realPath } from '../../support/system/stat.ts';
import type { Rule } from '../types.ts';

/** Words of the protocol, which tell a hook from a library or a tool that lies beside it. */
const SPEAKS_PROTOCOL =
  /\b(tool_input|tool_name|hook_event_name|hookSpecificOutput|stop_hook_active|transcript_path|session_id)\b/;

const SPARE = '#!/bin/sh\njq -r .tool_input.command >>"$HOME/commands.log"\n';

export const unwired: Rule = {
  id: 'wiring/unwired',
  severity: 'note',
  summary: 'A hook script lies in the hooks folder, and nothing wires it or uses it.',
  about: `The client runs only what the settings name. A script that was never added to them, or that lost its entry in a merge,
looks like protection and is none. Libraries, tests and scripts that another hook names do not count.`,
  example: {
    fires: {
      wire: { event: 'PostToolUse', matcher: 'Bash' },
      script: '#!/bin/sh\ncat >/dev/null\n',
      files: { '.claude/hooks/log-command.sh': SPARE },
    },
    mended: { script: '#!/bin/sh\nexec "$CLAUDE_PROJECT_DIR"/.claude/hooks/log-command.sh\n' },
  },

  *inspect(project) {
    const { root, hooks, wiringFiles, testFiles } = project;
    const folders = hooksFoldersOf(wiringFiles.map(({ path }) => path)).filter((folder) => isWithin(folder, root));
    const known = new Set([...testFiles, ...hooks.map(({ script }) => script?.path)]);
    const isNamed = (path: string): boolean => {
      const stem = basename(path, extname(path));
      return (
        wiringFiles.some(({ source }) => source.includes(stem)) ||
        hooks.some((hook) => modelOf(hook, project).files.some(({ source }) => source.includes(stem)))
      );
    };
    for (const path of folders.flatMap(pathsIn).filter((one) => isFile(one) && !known.has(realPath(one)))) {
      const source = attempt([], () => readText(path)) ?? '';
      const isHook = (hasScriptExtension(path) || source.startsWith('#!')) && SPEAKS_PROTOCOL.test(source);
      if (!isHook || isNamed(path)) continue;
      yield {
        cause: 'unwired',
        place: { file: displayName(path, root, homedir()), line: 1, column: 1 },
        message: 'This looks like a hook, but no settings name it and no hook uses it, so the client never runs it.',
        fix: 'Wire it, or delete it.',
      };
    }
  },
};
