#!/bin/sh
# CLAUDE_HOOK_SELFTEST
if [ -n "${CLAUDE_HOOK_SELFTEST:-}" ]; then
  self=$(cd "$(dirname "$0")" && pwd)/$(basename "$0")
  work=$(mktemp -d) && cd "$work" && git init -q || exit 1
  trap 'rm -rf "$work"' EXIT
  failed=0
  expect() {
    echo "{\"stop_hook_active\":$2}" | CLAUDE_HOOK_SELFTEST='' "$self" 2>/dev/null
    got=$?
    [ "$got" = "$1" ] || { echo "FAIL want=$1 got=$got :: $3"; failed=1; }
  }
  expect 0 false 'a clean tree'
  touch draft.txt
  expect 2 false 'a dirty tree'
  expect 0 true 'a dirty tree, after one reminder'
  [ "$failed" = 0 ] && echo '3 passed'
  exit "$failed"
fi

grep -q '"stop_hook_active": *true' && exit 0
[ -z "$(git status --porcelain 2>/dev/null)" ] && exit 0
echo 'There is uncommitted work. Commit it, or say why it should wait.' >&2
exit 2
