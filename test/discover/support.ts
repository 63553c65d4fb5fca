import { join } from 'node:path';
import { discover } from '../../src/discover/discover.ts';
import { makeProject, scratchFolder } from '../helpers/project.ts';

export const SCRIPT = '#!/bin/sh\ncat >/dev/null\n';
export const MARKED = '#!/bin/sh\n# CLAUDE_HOOK_SELFTEST\nexit 0\n';

/** The text of a wiring file with one group. A string stands for a command handler. */
export function wiring(handlers, { event = 'PreToolUse', matcher = undefined, ...settings } = {}) {
  const hooks = [handlers]
    .flat()
    .map((each) => ({ type: 'command', ...(typeof each === 'string' ? { command: each } : each) }));
  return JSON.stringify({ ...settings, hooks: { [event]: [{ matcher, hooks }] } }, null, 2);
}

export function frontmatter(command, event = 'PreToolUse') {
  return `---\nname: x\nhooks:\n  ${event}:\n    - hooks:\n        - type: command\n          command: ${command}\n---\nText\n`;
}

export function folderOf(files, options = {}) {
  return makeProject({ files }, { withGit: false, ...options });
}

/** Discovers with a home and a managed folder of the test's own. */
export function find(root, { cwd = '.', ...options } = {}) {
  return discover({ cwd: join(root, cwd), home: scratchFolder(), managedFolder: scratchFolder(), ...options });
}

export function idsOf(project) {
  return project.hooks.map(({ id }) => id);
}

/** What one rule or several say of a project without running it. */
export function inspect(rules, files) {
  const project = find(folderOf(files));
  return [rules]
    .flat()
    .flatMap((rule) =>
      [...(rule.inspect?.(project) ?? [])].map((seen) => ({ rule: rule.id, severity: rule.severity, ...seen })),
    );
}
