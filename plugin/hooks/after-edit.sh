#!/bin/sh
# Hands the edit of a hook or a wiring file to hook-selftests. Any other edit ends here, before Node has started.

# CLAUDE_HOOK_SELFTEST: set this variable to run the tests in this file.
if [ -n "${CLAUDE_HOOK_SELFTEST:-}" ]; then
  project=$(mktemp -d) || exit 1
  trap 'rm -rf "$project"' EXIT
  tool=$project/node_modules/.bin/hook-selftests
  mkdir -p "$project/.git" "$project/.claude" "$project/kit/hooks" "${tool%/*}"
  printf '#!/bin/sh\ncat >/dev/null\nprintf checked\n' >"$tool"
  chmod +x "$tool"
  echo '{"command": "python3 tools/guard.py"}' >"$project/.claude/settings.json"
  echo '{}' >"$project/kit/hooks/hooks.json"
  printf '# %s\n' CLAUDE_HOOK_SELFTEST >"$project/marked"
  printf '%s\n' --- hooks: --- >"$project/SKILL.md"
  failed=0
  t() {
    got=$(printf '{"tool_name":"Write","tool_input":{"file_path":"%s"}}' "$project/$2" |
      CLAUDE_HOOK_SELFTEST='' CLAUDE_PROJECT_DIR=$project sh "$0") || got="exit $?"
    [ "${got:-silent}" = "$1" ] || { echo "FAIL want=$1 got=$got :: $2"; failed=1; }
  }
  for name in .claude/hooks/a.sh .claude/settings.json .claude/settings.local.json .claude-plugin/plugin.json \
    kit/hooks/hooks.json kit/hooks/lib.sh tools/guard.py marked SKILL.md; do t checked "$name"; done
  for name in README.md src/hooks/use-cart.ts .vscode/settings.json tools/other.py kit/other.py; do t silent "$name"; done
  exit "$failed"
fi

payload=$(cat)
# A quote inside a JSON string has a backslash before it, so the text of a file cannot pass for this key.
file=$(printf '%s' "$payload" | LC_ALL=C grep -aoE '"file_path": *"[^"]*"' | head -n 1)
file=${file%\"}
file=${file##*\"}

# Whether a wiring file in a folder above names it, or it lies beside a plugin's wiring.
is_wired() {
  folder=$file
  while [ -n "$folder" ]; do
    folder=${folder%/*}
    name=${file#"$folder"/}
    case $name in hooks/*) [ -f "$folder/hooks/hooks.json" ] && return 0 ;; esac
    for wiring in .claude/settings.json .claude/settings.local.json hooks/hooks.json .claude-plugin/plugin.json; do
      [ -f "$folder/$wiring" ] && grep -qsF -e "$name" "$folder/$wiring" && return 0
    done
    [ -e "$folder/.git" ] && break
  done
  return 1
}

may_be_hook() {
  case $file in
    */.claude/hooks/* | */.claude/settings.json | */.claude/settings.local.json | */.claude-plugin/*.json) return 0 ;;
    "${CLAUDE_CONFIG_DIR:-/.claude}"/hooks/* | "${CLAUDE_CONFIG_DIR:-/.claude}"/settings.json) return 0 ;;
    # The name has an escape in it, which the tool can read.
    *\\*) return 0 ;;
    */SKILL.md | */agents/*.md | */commands/*.md) grep -qs '^hooks:' "$file" ;;
    *.md) return 1 ;;
    /*) is_wired || grep -qsE '^[[:space:]]*(#|//) *CLAUDE_HOOK_SELFTEST' "$file" ;;
    *) return 1 ;;
  esac
}

may_be_hook || exit 0

# A workspace may have its packages above it, and a new linked worktree only has those of the main one.
project=${CLAUDE_PROJECT_DIR:-$PWD}
top=$(git -C "$project" rev-parse --show-toplevel 2>/dev/null) || top=$project
main=$(git -C "$project" rev-parse --path-format=absolute --git-common-dir 2>/dev/null) || main=$top/.git
bin=node_modules/.bin
if ! tool=$(PATH=$project/$bin:$top/$bin:$PATH:${main%/*}/$bin; command -v hook-selftests); then
  echo '{"systemMessage": "hook-selftests is neither in node_modules nor on PATH, so this edit was not checked."}'
  exit 0
fi
# A failure of the tool is for the user. With its exit 2, the model would take it for a complaint about the edit.
answer=$(printf '%s' "$payload" | "$tool" after-edit) ||
  answer='{"systemMessage": "hook-selftests could not check this edit. Run it in the project to see why."}'
printf '%s' "$answer"
