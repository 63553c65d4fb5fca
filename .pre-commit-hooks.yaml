- id: hook-selftests
  name: hook-selftests
  description: Runs the self-tests of Claude Code hooks, checks their wiring and fuzzes them in a sandbox
  # git sets GIT_INDEX_FILE for a commit alone, so `pre-commit run --all-files` checks every hook.
  entry: sh -c 'hook-selftests ${GIT_INDEX_FILE:+--staged} "$@"' --
  language: node
  pass_filenames: false
  always_run: true
