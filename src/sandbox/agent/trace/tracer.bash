# Read through BASH_ENV. It records each command before it runs, with the values that __trace_values picks for it.
# xtrace would be shorter, but bash 3.2 can send it only to stderr, and no bash shows a case or a here-string in it.

__trace_value() {
  local part
  printf -v part '\037%s' "$@"
  __trace_record+=$'\035'${part:1:4000}
}

__trace_command() {
  case ${BASH_SOURCE[1]-} in */programs/jq.bash) return 0 ;; esac
  local __trace_record=$'\036'"${BASH_SOURCE[1]-}"$'\037'"$1"$'\037'"$$.$BASH_SUBSHELL.${#FUNCNAME[@]}"$'\037'"$2"$'\037'
  local __trace_options=$- __trace_word=${BASH_COMMAND%% *}
  shift 2
  set +eux -- "${@:1:$#-1}"
  case $__trace_word in
    *[!A-Za-z0-9_.+-]*) ;;
    *) type "$__trace_word" >/dev/null || __trace_record+=missing ;;
  esac
  __trace_record+=$'\037'"$PWD"$'\037'${BASH_COMMAND:0:8000}
  __trace_values "$@"
  printf %s "$__trace_record" >>"$__trace_file"
  case $__trace_options in *e*) set -e ;; esac
  case $__trace_options in *u*) set -u ;; esac
  case $__trace_options in *x*) set -x ;; esac
  return 0
}

# The shims of version managers are long scripts, and none of the hook's.
case $0 in
  */shims/* | */libexec/* | */node_modules/*) ;;
  *)
    __trace_file=$HOOK_TRACE
    set -T
    # The last argument gives $_ its value back.
    trap '{ __trace_command "$LINENO" "${PIPESTATUS[*]-}" ${1+"$@"} "$_"; } 2>/dev/null' DEBUG
    ;;
esac
