name: hook-selftests
description: Runs the self-tests of Claude Code hooks, checks their wiring and fuzzes them in a sandbox
branding:
  icon: shield
  color: orange

inputs:
  args:
    description: A command and options, split at white space and never read by a shell, such as "fuzz --time 120"
    default: ""
  paths:
    description: Folders, hook scripts or wiring files, one a line. By default, the whole project
    default: ""
  working-directory:
    description: The folder to run in
    default: .

runs:
  using: composite
  steps:
    - name: Build hook-selftests
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit
        npm run build

    - name: Check the hooks
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_PATHS: ${{ inputs.paths }}
      run: |
        read -r -a words <<<"${INPUT_ARGS//$'\n'/ }"
        words+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then words+=("$path"); fi
        done <<<"$INPUT_PATHS"
        node "$GITHUB_ACTION_PATH/bin/hook-selftests.js" "${words[@]}"
