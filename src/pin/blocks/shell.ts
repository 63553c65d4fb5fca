import { omit } from 'es-toolkit';
import { quote } from '../../support/shell/quote.ts';
import type { BlockWriter, Harness } from '../types.ts';
import { FAILED_CHECK, indented, sceneCells } from './scene-script.ts';

/** POSIX sh, safe under `set -euo pipefail`, and in no need of jq. */
export const shell: BlockWriter = {
  comment: '#',
  string: quote,
  row: (one) => {
    const json = JSON.stringify(one.fields);
    return ['check', one.want, one.scene ? quote(json) : quotedWithFolders(json), ...sceneCells(one).map(quote)].join(
      ' ',
    );
  },
  block: (harness, rows) => `if [ -n "\${CLAUDE_HOOK_SELFTEST:-}" ]; then
  self=$(realpath "$0")
  project=$(realpath "$(dirname "$self")"/${quote(harness.project)})
${harness.sceneScript ? sendingInScene(harness, harness.sceneScript) : sending(harness)}
  check() {
    code=0 got=pass own=''
    answer=$(send "$2"${harness.sceneScript ? ' ${3+"$3" "$4"}' : ''}) || { code=$?; got=exit-$code; }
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
${harness.sceneScript ? `      ${FAILED_CHECK}:*) got=failed-check ;;\n` : ''}\
    esac
    count=$((count + 1))
    [ "$got" = "$1" ] || { printf 'FAIL want=%s got=%s :: %s\\n' "$1" "$got" "$2${harness.sceneScript ? '${3+ $3 $4}' : ''}"; failed=1; }
  }
  ${rows}
  [ "$failed" != 0 ] || echo "$(basename "$self"): all $count self-tests passed"
  exit "$failed"
fi`,
};

function sending(harness: Harness): string {
  return `  base=${quotedWithFolders(JSON.stringify(harness.base).slice(1, -1))}
  count=0 failed=0
  send() {
    cd "$project" && ${variables(harness)} ${command(harness)} 2>/dev/null <<PAYLOAD
{$base,\${1#?}
PAYLOAD
  }`;
}

function sendingInScene(harness: Harness, sceneScript: string[]): string {
  return `  base=${quotedWithFolders(JSON.stringify(omit(harness.base, ['cwd'])).slice(1, -1))}
  count=0 failed=0
  in_scene() (
    set +eu
${indented(sceneScript, 4)}  )
  send() {
    export ${variables(harness)}
    fields=$1 cwd=$project
    if [ $# = 1 ]; then set -- command; else cwd='<project>'; set -- in_scene "$2" "$3"; fi
    cd "$project" && "$@" ${command(harness)} 2>/dev/null <<PAYLOAD
{"cwd":"$cwd",$base,\${fields#?}
PAYLOAD
  }`;
}

function variables({ plugin }: Harness): string {
  const inPlugin = plugin === undefined ? '' : ` CLAUDE_PLUGIN_ROOT="$project"/${quote(plugin)}`;
  return `CLAUDE_HOOK_SELFTEST='' CLAUDE_PROJECT_DIR="$project"${inPlugin}`;
}

function command({ script, args }: Harness): string {
  return [...script.runner.map(quote), '"$self"', ...args.map(quote)].join(' ');
}

function quotedWithFolders(json: string): string {
  return quote(json).replaceAll('<project>', `'"$project"'`).replaceAll('<home>', `'"$HOME"'`);
}
