import { jsonReport, makeProject } from '../../helpers/project.ts';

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

/** The report on a project with one hook. `of('bypass')` gives the findings of that guard rule. */
export async function guardReport(script, { matcher = 'Bash', event = 'PreToolUse', handler, files, args } = {}) {
  const report = await jsonReport(makeProject({ wire: { event, matcher, handler }, script, files }), args);
  return { ...report, of: (rule) => report.findings.filter((finding) => finding.rule === `guard/${rule}`) };
}

export function commandOf(finding) {
  return finding.input.tool_input.command;
}
