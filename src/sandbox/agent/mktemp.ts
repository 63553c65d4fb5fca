import { quote } from '../../support/shell/quote.ts';

/** Without a template, macOS's `mktemp` passes over TMPDIR for a folder that the sandbox has closed. This gives it one. */
export function mktempWrapper(real: string): string {
  return `#!/bin/sh
flags= prefix= folder=
while [ $# -gt 0 ]; do
  case $1 in
    --directory) flags="$flags -d"; shift ;;
    --quiet) flags="$flags -q"; shift ;;
    --dry-run) flags="$flags -u"; shift ;;
    --tmpdir) folder=\${TMPDIR:-/tmp}; shift ;;
    --tmpdir=*) folder=\${1#*=}; shift ;;
    -[dqu]) flags="$flags $1"; shift ;;
    -t) prefix=\${2?mktemp: option requires an argument -- t}; shift 2 ;;
    -p) folder=\${2?mktemp: option requires an argument -- p}; shift 2 ;;
    -[dqu]?*) word=$1; shift; set -- "\${word%"\${word#??}"}" "-\${word#??}" "$@" ;;
    -[tp]?*) word=$1; shift; set -- "\${word%"\${word#??}"}" "\${word#??}" "$@" ;;
    *) break ;;
  esac
done
if [ -n "$prefix" ] || [ $# -eq 0 ]; then
  set -- "\${folder:-\${TMPDIR:-/tmp}}/\${prefix:-tmp}.XXXXXXXXXX" "$@"
elif [ -n "$folder" ]; then
  set -- -p "$folder" "$@"
fi
exec ${quote(real)} $flags "$@"
`;
}
