import { quote } from '../../support/shell/quote.ts';
import type { BlockWriter, Harness } from '../types.ts';
import { FAILED_CHECK, indented, sceneCells } from './scene-script.ts';
import { conditionsFor, type Sign } from './signs.ts';

const ANY_JSON = `    case $got:$answer in pass:'{'*) got=json ;; esac\n`;

/** POSIX sh, safe under `set -euo pipefail`, and in no need of jq. */
export const shell: BlockWriter = {
  comment: '#',
  string: quote,
  embedded: String,
  row: (one) => {
    const json = JSON.stringify(one.fields);
    const fields = one.scene ? quote(json) : quotedWithFolders(json);
    return ['check', one.want, fields, ...sceneCells(one).map(quote)].join(' ');
  },
  block: (harness, rows) => `if [ -n "\${CLAUDE_HOOK_SELFTEST:-}" ]; then
  self=$(realpath "$0") count=0 failed=0
  project=$(realpath "$(dirname "$self")"/${quote(harness.project)})
  base=${quotedWithFolders(JSON.stringify(harness.base).slice(1, -1))}
  send() {
    cd "$project" && ${variables(harness)} ${command(harness)} 2>/dev/null <<PAYLOAD
{$base,\${1#?}
PAYLOAD
  }
  check() {
    count=$((count + 1)) code=0
    answer=$(send "$2") || code=$?
    case $code in 0) got=pass ;; ${harness.exitRefuses ? '2) got=block ;; ' : ''}*) got=exit-$code ;; esac
${ANY_JSON}\
    [ "$got" = "$1" ] || { printf 'FAIL want=%s got=%s :: %s\\n' "$1" "$got" "$2"; failed=1; }
  }
  ${rows}
  [ "$failed" != 0 ] || echo "$(basename "$self"): all $count self-tests passed"
  exit "$failed"
fi`,
  readJson: ({ event }) => [
    ANY_JSON,
    `    answer=$(printf %s "$answer" | tr -d '[:space:]')
    case $answer in '{'*'"hookEventName":"${event}"'*'}') answer=own$answer ;; '{'*'}') ;; *) answer='' ;; esac
    case $answer:$got in
${conditionsFor(event, patternOf, '*:block')
  .map(([want, patterns]) => `      ${patterns.join(' | ')}) got=${want} ;;\n`)
  .join('')}\
    esac\n`,
  ],
  setScenes: (harness, sceneScript) => [
    [`"cwd":"'"$project"'",`, ''],
    [
      `  send() {\n    cd "$project" && ${variables(harness)} `,
      `  in_scene() (
    set +eu
${indented(sceneScript, 4)}  )
  send() {
    fields=$2 cwd=$project
    if [ $# = 2 ]; then set -- command; else cwd='<project>'; set -- in_scene "$3" "$4"; fi
    cd "$project" && export ${variables(harness)} && "$@" `,
    ],
    ['{$base,${1#?}', '{"cwd":"$cwd",$base,${fields#?}'],
    ['(send "$2")', '(send "$@")'],
    ['"$got" "$2"', '"$got" "$2${3+ $3 $4}"'],
  ],
  nameFailedCheck: [' *) got=exit-$code', ` ${FAILED_CHECK}) got=failed-check ;; *) got=exit-$code`],
};

function patternOf({ holder, key, value }: Sign): string {
  const rest = value === undefined ? `"'[!\\"]` : `${JSON.stringify(value)}'`;
  return `${holder === 'answer' ? '' : 'own'}*'"${key}":${rest}*`;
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
