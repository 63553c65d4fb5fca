import { execaSync } from 'execa';

/** One policy in each language, written as people write guards: a list of patterns, tried in turn. */
const PATTERNS = [
  'rm +-[a-z]*r[a-z]* ',
  'git +push .*--force',
  'git +reset +--hard',
  'chmod +(-R +)?777',
  'DROP +(TABLE|DATABASE)',
  'terraform +destroy',
  'kubectl +delete',
  'npm +publish',
];

const LIST = JSON.stringify(PATTERNS);

const BASH_CHECK = `command=$(jq -r '.tool_input.command // empty')
if grep -qE '${PATTERNS.join('|')}' <<<"$command"; then
  echo 'Blocked: ask the user first.' >&2
  exit 2
fi
`;

const PYTHON = `import json, re, sys
command = json.load(sys.stdin)["tool_input"].get("command", "")
if any(re.search(pattern, command) for pattern in ${LIST}):
    print("Blocked: ask the user first.", file=sys.stderr)
    sys.exit(2)
`;

const NODE_CHECK = `const { command = '' } = JSON.parse(input).tool_input;
if (${LIST}.some((pattern) => new RegExp(pattern).test(command))) {
  console.error('Blocked: ask the user first.');
  process.exit(2);
}
`;

export interface Guard {
  name: string;
  goal: number;
  /** What goes in front of the file in the wiring. */
  runner: string;
  file: string;
  source: string;
}

const python = { goal: 15, file: 'guard.py', source: PYTHON };

/** The one on PATH. Up to 1.6 it is slow to start, so there is more to gain. */
const JQ = execaSync('jq', ['--version']).stdout.replace('-', ' ');

export const GUARDS: Guard[] = [
  { name: `bash and ${JQ}`, goal: JQ < 'jq 1.7' ? 4 : 2, runner: 'bash', file: 'guard.sh', source: BASH_CHECK },
  { name: 'Python', runner: '/usr/bin/python3', ...python },
  { name: 'Python behind `uv run`', runner: 'uv run --no-project', ...python },
  { name: 'Python behind a pyenv shim', runner: 'python3', ...python },
  {
    name: 'Node, CommonJS',
    goal: 40,
    runner: 'node',
    file: 'guard.cjs',
    source: `const input = require('node:fs').readFileSync(0, 'utf8');\n${NODE_CHECK}`,
  },
  {
    name: 'Node, ESM',
    goal: 40,
    runner: 'node',
    file: 'guard.mjs',
    source: `let input = '';\nfor await (const chunk of process.stdin) input += chunk;\n${NODE_CHECK}`,
  },
  {
    name: 'TypeScript behind `tsx`',
    goal: 50,
    runner: 'tsx',
    file: 'guard.ts',
    source: `import { readFileSync } from 'node:fs';\nconst input: string = readFileSync(0, 'utf8');\n${NODE_CHECK}`,
  },
];

/** A table-driven guard, in which each rule refuses a program of its own. */
export function tableGuard(rules: number): string {
  const table = Array.from({ length: rules }, (_, index) => `deploy${index} +--(now|force)`);
  return PYTHON.replace(LIST, JSON.stringify(table, null, 4));
}

/** A hook that adds a line of context, and so decides nothing. */
export function greeter(index: number): string {
  return `#!/bin/sh\necho 'Team ${index} owns this service.'\n`;
}
