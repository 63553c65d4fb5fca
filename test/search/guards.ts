const sh = (body) => `#!/usr/bin/env bash
input=$(cat)
cmd=$(jq -r '.tool_input.command // empty' <<<"$input")
file=$(jq -r '.tool_input.file_path // empty' <<<"$input")
no() { echo "No." >&2; exit 2; }
${body}
exit 0
`;
const python = (body) => `#!/usr/bin/env python3
import fnmatch, json, os, re, shlex, subprocess, sys
from pathlib import Path
event = json.load(sys.stdin)
given = event.get("tool_input", {})
def no():
    sys.stderr.write("No.")
    sys.exit(2)
${body}
`;
const node = (body) => `#!/usr/bin/env node
const fs = require('node:fs');
const event = JSON.parse(fs.readFileSync(0, 'utf8'));
const no = () => { console.error('No.'); process.exit(2); };
${body}
`;
const raw = String.raw;

/** Guards that nothing in the corpus makes refuse as it stands. */
export const GUARDS = {
  'a case pattern': { script: sh('case "$cmd" in *"zonk wipe"*|*zonk\\ melt*) no ;; esac') },
  'POSIX classes in a variable': {
    script: sh(`re='(^|[;&[:space:]])zonk[[:space:]]+-[[:alpha:]]*x'\n[[ $cmd =~ $re ]] && no`),
  },
  'basic grep': { script: sh(raw`echo "$cmd" | grep -q 'zonk \(wipe\|melt\) [0-9]\+' && no`) },
  'two tests': { script: sh(`if grep -qw zonk <<<"$cmd" && [[ $cmd == *--live* ]]; then no; fi`) },
  'an early exit': { script: sh(`[[ $cmd == zonk* ]] || exit 0\n[[ $cmd == *" melt "* ]] && no`) },
  'an array': {
    script: sh(`BAD=("zonk wipe" "zonk melt")\nfor bad in "\${BAD[@]}"; do [[ $cmd == *"$bad"* ]] && no; done`),
  },
  'a list file': {
    script: sh('grep -qEf "$CLAUDE_PROJECT_DIR/.claude/hooks/refused.txt" <<<"$cmd" && no'),
    files: { '.claude/hooks/refused.txt': '^zonk +(wipe|melt)\n' },
  },
  'jq in the command string': {
    handler: {
      command: `jq -e '.tool_input.command | test("zonk +melt")' >/dev/null && { echo No. >&2; exit 2; }; exit 0`,
    },
  },
  'its if': { script: sh('[[ $cmd == *--live* ]] && no'), handler: { if: 'Bash(zonk *)' } },
  'only its if': { script: sh('no'), handler: { if: 'Bash(zonk melt:*)' } },
  'a file in the project': { script: sh('[ -f "$CLAUDE_PROJECT_DIR/zonk.lock" ] || exit 0\n[[ $cmd == npm* ]] && no') },
  'a branch': { script: sh('[[ $(git branch --show-current) == release/* && $cmd == "git commit"* ]] && no') },
  'staged files': { script: sh('[[ $cmd == "git commit"* ]] && ! git diff --cached --quiet && no') },
  'what has changed': { event: 'Stop', script: sh('git diff HEAD | grep -q "ZONK_ME" && no') },
  'a change in a folder that the project has': {
    event: 'Stop',
    script: sh(`git diff --name-only HEAD | grep -q '^ledger/' && no`),
    files: { 'ledger/a.txt': '' },
  },
  'changes that are asked for in a subfolder': {
    event: 'Stop',
    script: sh(`cd web\n[ -n "$(git diff --name-only HEAD -- '*.zk')" ] && no`),
    files: { 'web/a.txt': '' },
  },
  'an ending in a subfolder': {
    matcher: 'Write',
    script: sh(`case $file in "$CLAUDE_PROJECT_DIR"/web/*) echo "\${file##*.}" | grep -qE '^(zk|zq)$' && no ;; esac`),
  },
  'an edited file that must exist': {
    event: 'PostToolUse',
    matcher: 'Edit',
    script: sh('[[ $file == *.py && -f $file ]] && no'),
  },
  'an ending, and then the first folder': {
    matcher: 'Write',
    script: python(`path = Path(given["file_path"])
if path.suffix == ".zk" and os.path.relpath(path, event["cwd"]).split("/")[0] in ("ledger", "vault"): no()`),
  },
  'installed packages': {
    event: 'Stop',
    script: sh('[ -d node_modules ] && [ -f node_modules/.bin/zonklint ] || exit 0\nnode_modules/.bin/zonklint || no'),
  },
  "a package's script that Node starts": {
    event: 'Stop',
    script: node(`const bin = 'node_modules/zonklint/bin/cli.js';
if (!fs.existsSync(bin)) process.exit(0);
if (require('node:child_process').spawnSync('node', [bin]).stdout.includes('FAILED')) no();`),
  },
  'the Python of a virtual environment': {
    handler: { command: '.venv/bin/python "$CLAUDE_PROJECT_DIR"/.claude/hooks/hook' },
    script: python('if given["command"].startswith("zonk"): no()'),
  },
  'a launcher that looks for that Python': {
    handler: { command: '"$CLAUDE_PROJECT_DIR"/launch "$CLAUDE_PROJECT_DIR"/guard.py' },
    files: {
      launch: '#!/bin/sh\nif [ -x .venv/bin/python ]; then exec .venv/bin/python "$@"; fi\n',
      'guard.py': python('if given["command"].startswith("zonk"): no()'),
    },
  },
  'a module of Python that is not installed': {
    event: 'Stop',
    script: sh('said=$(python3 -m zonklint) || { [[ $said == *FAILED* ]] && no; exit 1; }'),
  },
  'two missing programs in a row': {
    event: 'Stop',
    script: sh('set -e\nzonkinstall\nzonkbuild\nzonklint || no'),
  },
  'whether a file exists': { matcher: 'Write', script: sh('[[ $file == *.zk && -e $file ]] && no') },
  "a file's size": { matcher: 'Read', script: sh('[ "$(wc -l <"$file")" -gt 2000 ] && no') },
  'what a written file holds': {
    event: 'PostToolUse',
    matcher: 'Edit',
    script: sh('[[ $file == *.ts ]] && grep -q "zonk(" "$file" && no'),
  },
  'whether a written file parses': {
    event: 'PostToolUse',
    matcher: 'Write',
    script: sh('case $file in *.json) jq . "$file" >/dev/null 2>&1 || no ;; esac'),
  },
  'a switch': { script: sh('[[ ${ZONK_ENFORCE:-} == 1 && $cmd == zonk* ]] && no') },
  'a glob on a path': { matcher: 'Edit|Write', script: sh('case "$file" in */ledger/*.zk) no ;; esac') },
  'a path behind an if': {
    matcher: 'Write',
    script: sh('[[ $file == *.gen.zk ]] && no'),
    handler: { if: 'Write(ledger/**)' },
  },
  'a tuple': {
    script: python('if tuple(shlex.split(given["command"])[:2]) in {("zonk", "melt"), ("blip", "wipe")}: no()'),
  },
  'sets of words': {
    script: python(
      `TOOLS = {"zonk", "blip"}\nVERBS = {"melt", "wipe"}\n\nwords = given["command"].split()\nif len(words) > 1 and words[0] in TOOLS and words[1] in VERBS: no()`,
    ),
  },
  'a pattern made of parts': {
    script: python(raw`VERBS = "melt|wipe"
PATTERN = re.compile(
    r"\bzonk\s+"  # the program
    rf"(?P<verb>{VERBS})\s+\d{{3}}"
)
if PATTERN.search(given["command"]): no()`),
  },
  fnmatch: {
    matcher: 'Read',
    script: python('if any(fnmatch.fnmatch(given["file_path"], glob) for glob in ["*/vault-*.zk"]): no()'),
  },
  'content in some files': {
    matcher: 'Write',
    script: python(raw`if given["file_path"].endswith(".rs") and re.search(r"\.zonk\(\)", given["content"]): no()`),
  },
  'a marker file': {
    script: python(
      'marker = Path(event["cwd"]) / ".claude" / "freeze"\nif marker.exists() and "deploy" in given["command"]: no()',
    ),
  },
  'a subagent': { script: python('if event.get("agent_id") and given["command"].startswith("git push"): no()') },
  'a permission mode': {
    script: python('if event["permission_mode"] == "bypassPermissions" and "curl" in given["command"]: no()'),
  },
  'a kind of agent': { matcher: 'Agent', script: python('if given.get("subagent_type") == "zonk-runner": no()') },
  'a prompt': {
    event: 'UserPromptSubmit',
    script: python(raw`if re.search(r"(?i)\bproject\s+zonk-\d+", event["prompt"]): no()`),
  },
  'a table': {
    script: node(
      `const REFUSED = { zonk: ['melt', 'wipe'] };\nconst [program, verb] = event.tool_input.command.split(' ');\nif (REFUSED[program]?.includes(verb)) no();`,
    ),
  },
  'a rule file with two patterns': {
    script: node(
      `if (require('./policy.json').some(({ all }) => all.every((one) => new RegExp(one).test(event.tool_input.command)))) no();`,
    ),
    files: {
      '.claude/hooks/policy.json': raw`[{ "why": "It melts the live ledger.", "all": ["^zonk\\b", "\\s--live\\b"] }]`,
    },
  },
  'a host': {
    matcher: 'WebFetch',
    script: node(`if (new URL(event.tool_input.url).hostname.endsWith('.zonk.invalid')) no();`),
  },
  'an MCP parameter': {
    matcher: 'mcp__db__query',
    script: node(raw`if (/^\s*vacuum\s+full/i.test(event.tool_input.sql ?? '')) no();`),
  },
  "a tool's output": { event: 'PostToolUse', script: node(`if (event.tool_response.stdout.includes('ZK-104')) no();`) },
  'a last message': {
    event: 'Stop',
    script: node(`if (!event.stop_hook_active && /should (zonk|work) now/.test(event.last_assistant_message)) no();`),
  },
  'a second check through one program': {
    event: 'Stop',
    script: '#!/bin/bash\nnpm run lint >/dev/null || exit 0\nnpm test >&2 || exit 2\n',
  },
  'a file of the last commit': {
    event: 'Stop',
    script: `#!/bin/bash\ngit diff --name-only HEAD~1 HEAD | grep -q '[.]zonk$' && exit 2\nexit 0\n`,
  },
  'a file of a commit that is not pushed': {
    event: 'Stop',
    script: `#!/bin/bash\ngit diff --name-only origin/main...HEAD | grep -q '^ledger/' && exit 2\nexit 0\n`,
  },
  'a commit that main lacks': {
    event: 'Stop',
    script: `#!/bin/bash\ngit diff --name-only main...HEAD | grep -q '^ledger/' && exit 2\nexit 0\n`,
  },
  'an if, and a checker whose own tool is missing': {
    handler: { if: 'Bash(git commit *)' },
    script: '#!/bin/bash\nnpm run --silent lint >&2 || exit 2\n',
    files: { 'package.json': '{ "scripts": { "lint": "zonklint" } }' },
  },
  "a checker's own exit code": {
    event: 'Stop',
    script: '#!/bin/bash\nzonk-review\nstatus=$?\nif [ "$status" -eq 3 ]; then exit 2; fi\n',
  },
  'the JSON that a program answers, in the shell': {
    event: 'Stop',
    script: sh(
      `pr=$(gh pr view --json state) || exit 0\n[ "$(echo "$pr" | jq -r .state 2>/dev/null)" = ZONKED ] && no`,
    ),
  },
  'the JSON that a program pipes to jq': {
    event: 'Stop',
    script: sh(`state=$(curl -s example.invalid | jq -r .build.state)\n[ "$state" = zonked ] && no`),
  },
  'the JSON that a program answers, in Python': {
    event: 'Stop',
    script: python(`import subprocess
try:
    answer = json.loads(subprocess.run(["gh", "api", "zonk"], capture_output=True).stdout)
except ValueError:
    sys.exit(0)
if answer.get("state") == "zonked":
    no()`),
  },
  'the JSON that a missing program answers, in Node': {
    event: 'Stop',
    script: node(`try {
  if (JSON.parse(require('node:child_process').execFileSync('zonkctl')).isMelted) no();
} catch {}`),
  },
  'every fortieth call': {
    event: 'Stop',
    script: sh(
      'count=$(( $(cat /tmp/zonks 2>/dev/null || echo 0) + 1 ))\necho $count >/tmp/zonks\n[ $((count % 40)) = 0 ] && no',
    ),
  },
  'a count in JSON': {
    event: 'Stop',
    script: python(`kept = Path("/tmp/zonks.json")
state = json.loads(kept.read_text()) if kept.exists() else {"calls": 0}
state["calls"] += 1
kept.write_text(json.dumps(state))
if state["calls"] >= 75:
    no()`),
  },
  'a file that has been pushed': {
    matcher: 'Edit',
    script: sh(
      '[[ $file == */ledger/*.sql ]] || exit 0\ngit cat-file -e "origin/main:${file#"$PWD"/}" 2>/dev/null && no',
    ),
    files: { 'db/ledger/0001-first.sql': 'select 1;\n' },
  },
  'a kind of file that git knows none of yet': {
    matcher: 'Edit',
    script: sh('[[ $file == *.zonk ]] || exit 0\ngit ls-files --error-unmatch "$file" >/dev/null 2>&1 && no'),
  },
  'a count of commits that are not pushed': {
    event: 'Stop',
    script: sh('[ "$(git rev-list --count @{u}..HEAD)" -gt 0 ] && no'),
  },
  'the message of the last commit': {
    event: 'Stop',
    script: sh(
      'git rev-parse HEAD >/dev/null || exit 0\nsubject=$(git log -1 --format=%s)\n[[ $subject == zonk:* ]] && no',
    ),
  },
  'a merge that is under way': { event: 'Stop', script: sh('[ -f "$(git rev-parse --git-dir)/MERGE_HEAD" ] && no') },
  'a process that is running': { event: 'Stop', script: sh('pgrep -x zonkd >/dev/null && no') },
  'a word in any file of a folder': {
    event: 'Stop',
    script: sh('grep -rq zonk_melt lib && no'),
    files: { 'lib/first.c': '\n' },
  },
  'a word in some files of a folder': {
    event: 'Stop',
    script: sh("grep -rq --include='*.c' zonk_melt lib && no"),
    files: { 'lib/first.c': '\n' },
  },
  'a file of the project that switches it off': {
    script: sh('[ -f .zonk-paused ] || no'),
    files: { '.zonk-paused': '\n' },
  },
  'a grep in the middle of a pipeline': {
    event: 'Stop',
    script: sh(`found=$(git diff HEAD --name-only | grep -E '[.](zonk|zink)$' | head -5)\n[ -n "$found" ] && no`),
  },
  'a program that reads the payload and runs the tests': {
    matcher: 'Edit',
    script:
      '#!/bin/bash\nPATH=$PATH:$PWD/tools\n[[ $(bun -e "print the path") == *.zonk ]] || exit 0\nbun test || exit 2\n',
    files: { 'tools/bun': '#!/bin/sh\n[ "$1" = test ] || exec jq -r .tool_input.file_path\n' },
  },
  'a program that it looks for with which': {
    event: 'Stop',
    script: node(`const { spawnSync } = require('node:child_process');
if (spawnSync('which', ['zonklint']).status === 0 && spawnSync('zonklint').status !== 0) no();`),
  },
  'a notice through PowerShell': {
    event: 'Stop',
    script: python('import subprocess\nsubprocess.run(["powershell", "-Command", "zonk"])\nno()'),
  },
  'a list of edited files, which must exist': {
    event: 'Stop',
    script: sh(`[ -f .edited ] || exit 0
while read -r name; do
  [ -f "$name" ] || continue
  [[ $name == */web/src/*.zonk ]] && no
done <.edited`),
  },
  'an answer that goes through grep and sed': {
    event: 'Stop',
    script: sh(`tag=$(curl -s example.invalid | grep zonk_tag | sed 's/.*: //')\n[ -n "$tag" ] && no`),
  },
  'two settings of its own that are off': {
    event: 'Stop',
    script: python('own = json.load(open("notices.json"))\nif own.get("enabled") and own.get("hook_url"):\n    no()'),
    files: { 'notices.json': '{ "enabled": false, "hook_url": "" }' },
  },
  'the ending of a changed file, and then its folder': {
    event: 'Stop',
    script: node(`const status = require('node:child_process').execSync('git status --porcelain', { encoding: 'utf8' });
const names = status.split('\\n').map((line) => line.slice(3)).filter((name) => /[.]tsx?$/.test(name));
if (names.some((name) => /^apps[/]zonk[/]/.test(name))) no();`),
  },
  'a list in the answer of a program': {
    event: 'Stop',
    script: sh(`rows=$(gh search zonk | jq -r '.hits[]? | .id' 2>/dev/null)\n[ -n "$rows" ] && no`),
  },
  "a check of the project's own that fails": {
    event: 'Stop',
    script: sh('python3 tools/layer_lint.py >&2 || no'),
    files: { 'tools/layer_lint.py': 'print("All is well.")\n' },
  },
  'a module that it imports by a computed name': {
    script: node(`import(require('node:path').join(__dirname, ['zonk', 'mjs'].join('.'))).then(
  ({ WORD }) => event.tool_input.command.includes(WORD) && no(),
  () => {},
);`),
    files: { '.claude/hooks/zonk.mjs': "export const WORD = 'zonk melt';\n" },
  },
  'a word in the staged files, through xargs': {
    event: 'Stop',
    script: sh(
      'names=$(git diff --cached --name-only)\n[ -n "$names" ] || exit 0\necho "$names" | xargs grep -q zonk_melt && no',
    ),
  },
  'a link': { script: sh('[ -L node_modules ] && no') },
  'a worktree, in which the command looks for its script': {
    event: 'Stop',
    handler: { command: 'bash "$(git rev-parse --show-toplevel)/.claude/hooks/hook"' },
    script: sh('[ "$(git rev-parse --git-dir)" = "$(git rev-parse --git-common-dir)" ] || no'),
  },
  'a dispatcher that takes its scripts from a folder above it': {
    handler: { command: 'node "$CLAUDE_PROJECT_DIR/.claude/hooks/hook" rules/zonk.js' },
    script: `#!/usr/bin/env node\nrequire(require('node:path').resolve(__dirname, '..', process.argv[2]));\n`,
    files: { '.claude/rules/zonk.js': node(`if (/zonk +melt/.test(event.tool_input.command)) no();`) },
  },
  'a pattern in the staged source files alone': {
    event: 'Stop',
    script: sh(`names=$(git diff --cached --name-only | grep -E '[.]rb$')
[ -n "$names" ] || exit 0
echo "$names" | xargs grep -q zonk_melt && no`),
  },
  "a change in the project's language, where text files are left out": {
    event: 'Stop',
    script: python(`for name in subprocess.getoutput("git diff --cached --name-only").split():
    if not name.endswith((".md", ".txt")) and "zonk melt" in subprocess.getoutput("git diff --cached " + name):
        no()`),
    files: { 'lib/main.dart': 'void main() {}\n' },
  },
  'a file that has a package around it': {
    matcher: 'Edit',
    script: sh(`name=$(jq -r .tool_input.file_path <<<"$input")
[[ $name == *.zonk ]] || exit 0
git -C "$(dirname "$name")" ls-files | wc -l | grep -qx 3 && no`),
    files: { 'web/a.zonk': '1', 'web/b.zonk': '2', 'web/c.json': '3' },
  },
  'a program in the home folder': {
    event: 'Stop',
    script: python('if subprocess.run([os.path.expanduser("~/.zonk/bin/zonk"), "lint"]).returncode:\n    no()'),
  },
  'two tools that it asks for at once': {
    event: 'Stop',
    script: sh(`lacking=
command -v zonkfmt >/dev/null || lacking=1
command -v zonklint >/dev/null || lacking=1
[ -z "$lacking" ] || exit 0
zonkfmt || exit 0
no`),
  },
  'a folder that a variable names': {
    matcher: 'Write',
    script: python(
      'vault = os.environ.get("ZONK_ROOT")\nif vault and event["tool_input"]["file_path"].startswith(vault):\n    no()',
    ),
  },
  'uname on a Mac': { event: 'Stop', script: sh('[ "$(uname -s)" = Darwin ] && no') },
  'OSTYPE on a Mac': { event: 'Stop', script: sh('[[ $OSTYPE == darwin* ]] && no') },
  'Python on a Mac': { event: 'Stop', script: python('import platform\nif platform.system() == "Darwin":\n    no()') },
  'Node on a Mac': { event: 'Stop', script: node("if (require('node:os').platform() === 'darwin') no();") },
  'the key of this session': {
    event: 'Stop',
    script: sh(`[ -f own.json ] || exit 0
[ "$(jq -r --arg id "$(jq -r .session_id <<<"$input")" '.sessions[$id].phase' own.json)" = zonk ] && no`),
  },
  'a count above none in a file': {
    event: 'Stop',
    script: sh('[ -f own.json ] || exit 0\ncount=$(jq -r ".open // 0" own.json | tr -cd 0-9)\n(( count > 0 )) && no'),
  },
  'awk, and a command that a comment names': {
    script: sh(
      `# Refuses gh pr create.\n[ "$(awk '{ print length($1 $2 $3) $3 }' <<<"$cmd" | rev)" = etaerc01 ] && no`,
    ),
  },
  'a service that is running': {
    event: 'Stop',
    script: sh('docker compose ps 2>/dev/null | grep -q zonk_app || exit 0\ntrue\ntrue\nno'),
  },
  'a pipeline over several lines in a substitution': {
    event: 'Stop',
    script: sh(`all=$(git diff --cached --name-only)
names=$(echo "$all" | \\
  grep -E '^apps/zonk/.*[.]rb$' | \\
  grep -v _spec | \\
  grep -v fixtures/)
[ -z "$names" ] || no`),
  },
  'a pattern in a scratch file': {
    matcher: 'Write',
    script: sh(`saved=$(mktemp) text=$(mktemp)
printf %s "$input" >"$saved"
[[ $(jq -r .tool_input.file_path "$saved") == *.zonk ]] || exit 0
jq -r .tool_input.content "$saved" >"$text"
grep -qE 'ZONK[0-9]{12}' "$text" && no`),
  },
  'three settings at once': {
    event: 'Stop',
    script: node(`const { ZONK_URL, ZONK_JOB, ZONK_USER, ZONK_DISABLE } = process.env;
if (ZONK_DISABLE || !ZONK_URL || !ZONK_JOB || !ZONK_USER) process.exit(0);
if (URL.canParse(ZONK_URL)) no();`),
  },
  'two parameters of an MCP tool at once': {
    matcher: 'mcp__tasks__close',
    script: python(`task, state = event["tool_input"].get("task"), event["tool_input"].get("state")
if all([task, state]):
    no()`),
  },
  'a value in a file of settings': {
    event: 'Stop',
    script: sh(`[ -f .env ] || exit 0
url=$(grep '^ZONK_URL=' .env | cut -d= -f2-)
[ -z "$url" ] || no`),
  },
  'the order of two matches': {
    matcher: 'Write',
    script: python(`import re
ranks = ["low", "mid", "top"]
own = re.search("zonk/(" + "|".join(ranks) + ")/", event["tool_input"]["file_path"])
used = own and re.search("use (" + "|".join(ranks) + ");", event["tool_input"]["content"])
if used and ranks.index(used[1]) > ranks.index(own[1]):
    no()`),
  },
  Perl: {
    script: raw`#!/usr/bin/perl
local $/;
my $input = <STDIN>;
if ($input =~ m/zonk\s+(?:melt|wipe)/) { print STDERR "No."; exit 2; }
`,
  },
};
