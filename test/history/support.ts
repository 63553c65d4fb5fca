import { randomUUID } from 'node:crypto';

export const bash = (command) => ({ name: 'Bash', input: { command } });

/** The path from HOME of a conversation that started in `cwd`. */
export const recordOf = (cwd, name = 'one.jsonl') => `.claude/projects/${cwd.replace(/[^a-zA-Z\d]/g, '-')}/${name}`;

/** The client's line for a call, less the fields that we do not read. */
export function callLine(cwd, { id = `toolu_${randomUUID()}`, name, input, ...around }) {
  const message = { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] };
  const timestamp = '2027-01-01T10:00:00.000Z';
  return `${JSON.stringify({ message, type: 'assistant', timestamp, cwd, gitBranch: 'main', ...around })}\n`;
}

export const conversation = (cwd, calls) => calls.map((call) => callLine(cwd, call)).join('');

/** Each decision as its action, line and calls. */
export const outline = ({ decisions }) =>
  decisions.map(({ action, was, line, calls }) => [
    was ? `${was} > ${action}` : action,
    line,
    ...calls.map(({ count, text }) => `${count} ${text}`),
  ]);

export const pythonGuard = (patterns) => `#!/usr/bin/env python3
import json, re, sys
RULES = [
${patterns.map((pattern) => `    r"${pattern}",`).join('\n')}
]
given = json.load(sys.stdin)["tool_input"]
text = given.get("command") or given.get("file_path", "")
for rule in RULES:
    if re.search(rule, text):
        print("Ask the user first: " + text, file=sys.stderr)
        sys.exit(2)
`;
