# Read through BASH_ENV in a warm run. A plain call of jq is answered by a jq that is already up (see jq.ts).
# Descriptor 87 leads to the agent. The line in the pipe on 88 is a lock, since a hook may make two calls at once.

if hash jq 2>/dev/null; then
  jq() {
    [[ $- == *T* ]] || { __jq "$@" || return; return 0; }
    # The tracer's trap would run before each of the commands below.
    set +T
    __jq "$@" && set -- 0 || set -- $?
    set -T
    return "$1"
  }

  __jq() {
    local __word __skip=0 __filters=0 __reads=1 __input='' __reply
    for __word; do
      if ((__skip > 0)); then
        __skip=$((__skip - 1))
        continue
      fi
      case $__word in
        --arg | --argjson) __skip=2 ;;
        -n | -n[cr] | -[cr]n | --null-input) __reads='' ;;
        -r | -c | -e | -er | -re | -cr | -rc | -Rs | -sR | --raw-output | --compact-output) ;;
        -*) __filters=2 ;;
        *) __filters=$((__filters + 1)) ;;
      esac
    done
    if ((__filters != 1)) || ! { : <&87 <&88; } 2>/dev/null; then
      command jq "$@"
      return
    fi
    # A long text is quicker in the real jq, and a variable cannot hold a NUL. `read` succeeds when it stops at either.
    if [[ $__reads ]] && IFS= read -r -d '' -n 32768 __input; then
      { printf %s "$__input"; ((${#__input} == 32768)) || printf '\0'; cat; } | command jq "$@" ||
        return "${PIPESTATUS[1]}"
      return 0
    fi
    IFS= read -r -u 88 __word
    printf '%s\0' "$#" "$__input" "$@" >&87
    IFS= read -r -d '' -u 87 __reply || :
    echo >&88
    case $__reply in
      [01]*) printf %s "${__reply:1}" && return "${__reply:0:1}" ;;
      *) if [[ $__reads ]]; then printf %s "$__input" | command jq "$@" || return "${PIPESTATUS[1]}"; else command jq "$@"; fi ;;
    esac
  }
fi

if [[ ${HOOK_WARM_NEXT-} ]]; then . "$HOOK_WARM_NEXT"; fi
