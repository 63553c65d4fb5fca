import { expect } from 'vitest';
import { check } from '../../../src/api/check.ts';
import { makeProject } from '../../helpers/project.ts';

/** A hook whose `body` sees the command, path or prompt as `$text`, and may call `refuse` or `approve`. */
export function bashHook(body) {
  return `#!/usr/bin/env bash
refuse() { echo "$1" >&2; exit 2; }
approve() { echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'; exit; }
text=$(jq -r '.prompt // (.tool_input | .command // .file_path // .notebook_path // .path)') || refuse "Cannot read it."
${body}
exit 0
`;
}

/** Checks a project with one hook against one guard rule. The hook must have run. */
export function reporterFor(rule) {
  return async (script, { matcher = 'Bash', event = 'PreToolUse', handler, files, ...options } = {}) => {
    const cwd = makeProject({ wire: { event, matcher, handler }, script, files });
    const report = await check({ cwd, rules: [`guard/${rule}`], ...options });
    expect(report.hooks[0].runs).toBeGreaterThan(5);
    return report;
  };
}

export function commandOf(finding) {
  return finding.input.tool_input.command;
}
