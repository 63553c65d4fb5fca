import { quote } from '../../support/shell/quote.ts';
import type { BlockWriter, Harness } from '../types.ts';

/** POSIX sh, safe under `set -euo pipefail`, and in no need of jq. */
export const shell: BlockWriter = {
  comment: '#',
  string: quote,
  row: ({ want, fields }) => `check ${want} ${quotedWithFolders(JSON.stringify(fields))}`,
  block: (harness, rows) => `if [ -n "\${CLAUDE_HOOK_SELFTEST:-}" ]; then
  self=$(realpath "$0")
  project=$(realpath "$(dirname "$self")"/${quote(harness.project)})
  base=${quotedWithFolders(JSON.stringify(harness.base).slice(1, -1))}
  count=0 failed=0
  send() {
    cd "$project" && CLAUDE_HOOK_SELFTEST='' ${call(harness)} 2>/dev/null <<PAYLOAD
{$base,\${1#?}
PAYLOAD
  }
  check() {
    code=0 got=pass own=''
    answer=$(send "$2") || { code=$?; got=exit-$code; }
    answer=$(printf '%s' "$answer" | tr -d '[:space:]')
    case $answer in '{'*'}') ;; *) answer='' ;; esac
    case $answer in *'"hookEventName":"${harness.event}"'*) own=$answer ;; esac
    case $own in
      *'"permissionDecision":"deny"'* | *'"behavior":"deny"'*) got=block ;;
      *'"permissionDecision":"allow"'* | *'"behavior":"allow"'*) got=allow ;;
      *'"permissionDecision":"ask"'*) got=ask ;;
      *'"permissionDecision":"defer"'*) got=defer ;;
      *'"additionalContext":"'[!\\"]*) got=context ;;
    esac
    case $code:$answer in
      *'"continue":false'*) got=halt ;;
      ${harness.exitRefuses ? '2:* | ' : ''}*'"decision":"block"'*) got=block ;;
      *'"decision":"approve"'*) got=allow ;;
    esac
    count=$((count + 1))
    [ "$got" = "$1" ] || { printf 'FAIL want=%s got=%s :: %s\\n' "$1" "$got" "$2"; failed=1; }
  }
  ${rows}
  [ "$failed" != 0 ] || echo "$(basename "$self"): all $count self-tests passed"
  exit "$failed"
fi`,
};

function call({ script, plugin, args }: Harness): string {
  const inPlugin = plugin === undefined ? [] : [`CLAUDE_PLUGIN_ROOT="$project"/${quote(plugin)}`];
  const words = [...script.runner.map(quote), '"$self"', ...args.map(quote)];
  return ['CLAUDE_PROJECT_DIR="$project"', ...inPlugin, ...words].join(' ');
}

function quotedWithFolders(json: string): string {
  return quote(json).replaceAll('<project>', `'"$project"'`).replaceAll('<home>', `'"$HOME"'`);
}
