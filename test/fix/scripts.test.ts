import { describe, expect, test } from 'vitest';
import { afterScriptMend } from './support.ts';

const [SH, BASH, PYTHON, NODE] = ['sh', 'bash', 'python3', 'node'].map((name) => `#!/usr/bin/env ${name}\n`);

/** Each case is a script in which `«old→new»` marks what the mend changes, and what else the finding holds. */
function mends(rule, cause, cases) {
  describe(`${rule}, ${cause}`, () => {
    test.for(cases)('%s', ([marked, more]) => {
      const [before, after] = ['$1', '$2'].map((side) => marked.replace(/«([^→]*)→([^»]*)»/g, side));
      expect(afterScriptMend(before, { rule, cause, ...more })).toBe(before === after ? undefined : after);
    });
  });
}

mends('answer/does-not-block', 'exit code', [
  [`${SH}test -f a || exit 1\necho Blocked >&2; exit «1→2» # here\n`, { at: '1 # here' }],
  [`${PYTHON}import sys\nsys.exit(«1→2»)\n`, { at: '1)' }],
  [`${NODE}const code: number = 0;\nprocess.exitCode = «1→2»;\n`, { at: '1;' }],
  [`${SH}echo Careful >&2; exit 1\n`, { at: '1\n', severity: 'warning' }],
  [`${SH}echo Untidy >&2; exit «1→2»\n`, { at: '1\n', severity: 'warning', event: 'PostToolUse' }],
]);

mends('answer/does-not-block', 'exit 0', [
  [`${SH}if x; then\n  echo BLOCKED >&2\n  exit «0→2»\nfi\nexit 0\n`, { output: 'BLOCKED' }],
]);

mends('answer/does-not-block', 'on stderr', [
  [`${PYTHON}import json, sys\nprint(json.dumps(a)«, file=sys.stderr→»)\n`, { at: 'print' }],
  [`${SH}echo '{"decision": "block"}'« >&2→»\n`, { at: 'echo' }],
]);

mends('answer/no-reason', 'stderr', [
  [`${SH}no() {\n  echo "$1"«→ >&2»\n  exit 2\n}\nx=$(echo a)\nno 'Not that.'\n`, { output: 'Not that.' }],
  [`${SH}cat <<END«→ >&2»\nNot that.\nEND\nexit 2\n`, { output: 'Not that.' }],
  [
    `${PYTHON}«→import sys\n»import re\nif re:\n    print("No", "way"«→, file=sys.stderr»)\n    exit(2)\n`,
    { output: 'No way' },
  ],
  [
    `${NODE}if (a) console.log('fine');\nif (b) {\n  console.«log→error»('Not that.');\n  process.exit(2);\n}\n`,
    { output: 'Not that.' },
  ],
]);

mends('answer/malformed', 'text before', [
  [
    `${PYTHON}import json, sys\nprint(f"checking {x}"«→, file=sys.stderr»)\nprint(json.dumps({"reason": "checking failed"}))\n`,
    { output: 'checking 1\n{"decision": "block", "reason": "checking failed"}' },
  ],
]);

mends('answer/malformed', 'does not parse', [
  [`${PYTHON}«→import json\n»print(«→json.dumps(»{"decision": "block"}«→)»)\n`, { at: 'print' }],
  ['\uFEFF«→import json\r\n»print(«→json.dumps(»{"decision": "block"}«→)»)\r\n', { at: 'print' }],
]);

mends('answer/ignored', 'lost', [
  [
    `${SH}echo "{«→\\"hookSpecificOutput\\": { \\"hookEventName\\": \\"PreToolUse\\", »\\"additionalContext\\": \\"$x\\"«→ }»}"\n`,
  ],
  [
    `${SH}jq -n --arg r "$x" '{«→hookSpecificOutput: { hookEventName: "PreToolUse", »permissionDecision: "deny", «reason→permissionDecisionReason»: $r«→ }»}'\n`,
  ],
  [
    `${SH}cat <<END\n{\n  "hookSpecificOutput": {\n«→    "hookEventName": "PreToolUse",\n»    "additionalContext": "$x"\n  }\n}\nEND\n`,
  ],
  [
    `${PYTHON}a = {\n«    'additionalContext': x→    'hookSpecificOutput': {\n        'hookEventName': 'PreToolUse',\n        'additionalContext': x\n    }»,\n}\n`,
  ],
  [`${NODE}say({ hookSpecificOutput: { hookEventName: '«Stop→PreToolUse»', additionalContext } });\n`],
  [`${NODE}say({ decision: '«deny→block»', reason });\n`],
  [`${PYTHON}say({«"decision": "allow"→»})\n`],
]);

const context = (text) =>
  `{"hookSpecificOutput": {\n        "hookEventName": "PreToolUse",\n        "additionalContext": ${text},\n    }}`;

mends('answer/unheard', 'stderr', [
  [
    `${PYTHON}import json, sys\nif a:\n    «print("Run the tests.", file=sys.stderr)\n    print(b, file=sys.stderr)→print(json.dumps(${context('"\\n".join(["Run the tests.", str(b)])')}))»\n`,
    { output: 'Run the tests.', at: '"Run' },
  ],
  [
    `${SH}x=$(jq .a)\n«→{ »echo "Run $x."« >&2→»\necho again« >&2→; } | jq -Rs '{hookSpecificOutput: {hookEventName: "PreToolUse", additionalContext: .}}'»\n`,
    { output: 'Run it.\nagain', at: '"Run' },
  ],
  [
    `${NODE}const advice = 'Run the tests.';\n«console.error(advice)→console.log(JSON.stringify({ hookSpecificOutput: {\n  hookEventName: 'PreToolUse',\n  additionalContext: advice,\n} }))»;\n`,
    { output: 'Run the tests.', at: "'Run" },
  ],
  [`${SH}echo 'Use trash.' >&2\nexit 2\n`, { output: 'Use trash.', at: "'Use" }],
]);

mends('effect/injection', 'executed', [
  [
    `${NODE}const { «execSync→execFileSync» } = require('child_process');\n«execSync→execFileSync»(«\`tidy -w "\${a.b}"\`→'tidy', ['-w', a.b]», { stdio: 'pipe' });\n`,
    { at: '`tidy' },
  ],
  [
    `${NODE}import { «→execFileSync, »execSync } from "child_process";\nexecSync("ls");\n«execSync→execFileSync»(«\`tidy '\${a}'\`→"tidy", [a]»);\n`,
    { at: '`tidy' },
  ],
  ...['tidy "${a}" | head', 'tidy "${a}" 2>&1', 'A=1 tidy "${a}"', 'tidy ${a}', 'tidy * "${a}"', 'npx tidy "${a}"'].map(
    (command) => [`${NODE}cp.execSync(\`${command}\`);\n`, { at: '`' }],
  ),
]);

mends('input/crash', 'streams', [
  [`${BASH}a=$(«</dev/stdin→cat»)\n`],
  [`${SH}jq .a« /dev/stdin→»\necho no «>/dev/stderr→>&2»\n`],
  [`${PYTHON}text = open(«"/dev/stdin"→0»).read()\n`],
]);

mends('input/phantom', 'user_prompt', [
  [`${SH}jq -r '.«user_prompt→prompt» // ""'\n`, { event: 'UserPromptSubmit' }],
  [`${PYTHON}user_prompt = data.get("«user_prompt→prompt»", "")\n`, { event: 'UserPromptSubmit' }],
  [`${NODE}const { «→prompt: »user_prompt } = data;\n`, { event: 'UserPromptSubmit' }],
]);

mends('input/phantom', 'message', [
  [`${NODE}say(data.«message→prompt», data?.['«message→prompt»'], error.message);\n`, { event: 'UserPromptSubmit' }],
]);

mends('input/phantom', 'command', [
  [`${PYTHON}say(data.get(«→'tool_input', {}).get(»'command', ''), data[«→"tool_input"][»"command"], "command")\n`],
  [`${NODE}const { «command→tool_input: { command } = {}» } = data;\nsay(data.«→tool_input?.»command);\n`],
]);

mends('input/phantom', 'CLAUDE_FILE_PATH', [
  [
    `${PYTHON}«→import json\nimport sys\n»import os\n«→os.environ["CLAUDE_FILE_PATH"] = json.load(sys.stdin).get("tool_input", {}).get("file_path", "")\n»say(os.getenv("CLAUDE_FILE_PATH"))\n`,
  ],
  [
    `${PYTHON}import json, os, sys\ndata = json.load(sys.stdin)\n«→os.environ["CLAUDE_FILE_PATH"] = data.get("tool_input", {}).get("file_path", "")\nos.environ["TOOL_INPUT"] = json.dumps(data.get("tool_input", ""))\n»say(os.environ["CLAUDE_FILE_PATH"], os.environ["TOOL_INPUT"])\n`,
  ],
  [
    `${NODE}«→process.env.CLAUDE_FILE_PATH = JSON.parse(require("node:fs").readFileSync(0, "utf8")).tool_input?.file_path ?? "";\n»say(process.env.CLAUDE_FILE_PATH);\n`,
  ],
  [
    `${NODE}const { «→tool_input, »cwd } = JSON.parse(stdin);\n«→process.env.CLAUDE_FILE_PATH = tool_input?.file_path ?? "";\n»say(process.env.CLAUDE_FILE_PATH);\n`,
  ],
]);

mends('input/phantom', 'tool_name Task', [
  [`${SH}case $tool in Bash|«Task→Agent») echo 'Task done' ;; esac\n`, { at: 'Task)' }],
]);

const stop = { event: 'Stop' };

mends('loop/unbounded', 'holds', [
  [
    `${SH}IN=$(cat)\n«→if [ "$(printf %s "$IN" | jq -r .stop_hook_active)" = true ]; then exit 0; fi\n»echo "$IN" | jq .cwd\n`,
    stop,
  ],
  [
    `${BASH}set -e\n«→hook_input=$(cat)\nif [ "$(printf %s "$hook_input" | jq -r .stop_hook_active)" = true ]; then exit 0; fi\nexec <<<"$hook_input"\n»cd "$(jq -r .cwd)"\n`,
    stop,
  ],
  [
    `${PYTHON}import json, sys\ndef main():\n  data = json.load(sys.stdin)\n«→  if data.get("stop_hook_active"):\n    sys.exit(0)\n»  go()\n`,
    stop,
  ],
  [
    `${PYTHON}"""Doc."""\n«→import json\n»import sys\n«→if json.load(sys.stdin).get("stop_hook_active"):\n    sys.exit(0)\n»sys.exit(2)\n`,
    stop,
  ],
  [
    `${NODE}const { «→stop_hook_active, »cwd } = JSON.parse(read(process.stdin))\n«→if (stop_hook_active) process.exit(0)\n»`,
    stop,
  ],
  [`${SH}jq .stop_hook_active\nexit 2\n`, stop],
]);

mends('wiring/fragile-path', 'space', [
  [`${BASH}here=$(dirname «$0→"$0"»)\n. «$here→"$here"»/lib.sh\nrun="node $here/x.js"\n$run $(ls "$here")\n`],
]);

mends('wiring/fragile-path', 'split path', [
  [
    `${SH}f=$(echo "$in" | jq -r ".tool_input.file_path // empty")\ntidy $FLAGS «$f→"$f"» «→"»$(dirname «$f→"$f"»)«→"»/x\n`,
  ],
  [`${SH}jq -r .tool_input.file_path | { read -r f; tidy «$f→"$f"»; }\n`],
  [`${SH}jq -r .tool_input.file_path | grep go$ | xargs -r «→-I{} »tidy -w«→ {}» 2>&1\n`],
  [`${SH}jq -r .tool_input.file_path | xargs -n1 tidy\nall=$(git ls-files)\necho $all | xargs tidy\n`],
]);

mends('selftest/undeclared', 'no marker', [[`${PYTHON}# coding: utf-8\n«→# CLAUDE_HOOK_SELFTEST\n»import os\n`]]);
