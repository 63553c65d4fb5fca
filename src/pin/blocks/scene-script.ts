import type { Case } from '../types.ts';

// One `sh` script sets up scenes for tests in every language. It stands in a raw string of Python, so it must not
// hold three quotes in a row.

/** The script's exit code where a check fails. */
export const FAILED_CHECK = 99;

/** Has the script's copy started in its place, so that it finds the new project from its own path. */
export const START_COPY =
  'for word; do shift; mine=$PWD/${word#"$origin"/}; [ -f "$mine" ] || mine=$word; set -- "$@" "$mine"; done';

const HELPERS: Record<string, string> = {
  put: 'mkdir -p "$(dirname "$1")" && printf %b "$2" >"$1"',
  copy: 'for file; do mkdir -p "$(dirname "$file")" && cp -Rp "$origin/$file" "$file"; done',
  repo: 'unset $(git rev-parse --local-env-vars); git init -b main && commit',
  commit: 'git add -A && git -c user.name=test -c user.email=test@example.invalid commit --allow-empty -m Test',
  // The names are the sandbox's, since a case may have a file that lists them.
  dirty:
    'each() { for end in md py ts js go rs rb sh; do put src/draft/$1.$end $2; done; }; each changed 1; commit; ' +
    'each changed 20; each untracked 1; each staged 1; git add src/draft/staged.*',
  stub: String.raw`put ~/bin/$1.out "$3"; put ~/bin/$1 "#!/bin/sh\n: >\"\$0.called\"; cat \"\$0.out\"; exit $2\n"; chmod +x ~/bin/$1`,
  here: 'cd "$origin" && CLAUDE_PROJECT_DIR=$origin',
  watch: 'touch -c -t 200001010000 "$@"',
  wrote: '[ -n "$(find "$@" -mtime -1)" ]',
  called: '[ -e "$(command -v "$1").called" ]',
  said: 'grep -qF -- "$1" ~/out ~/err',
};

/** The definitions of the helpers that these commands use, as far as the source lacks them. */
export function missingHelpers(commands: string[], source: string): string[] {
  const missing = helpersFor(commands).filter((name) => !source.includes(` ${name}() { `));
  return missing.map((name) => `${name}() { ${HELPERS[name]}; }`);
}

/** With those that they use in turn. */
function helpersFor(commands: string[]): string[] {
  const named = Object.keys(HELPERS).filter((name) =>
    commands.some((command) => new RegExp(`(^|^! |; |&& |do )${name}( |;|$)`).test(command)),
  );
  const inner = named.length > 0 ? helpersFor(named.map((name) => HELPERS[name] ?? '')) : [];
  return Object.keys(HELPERS).filter((name) => named.includes(name) || inner.includes(name));
}

export function hasSceneScript(source: string): boolean {
  return source.includes('origin=$PWD set_up=$1 checks=$2');
}

export function sharedSetUpIn(source: string): string {
  return /^.*eval "\$set_up"/m.exec(source)?.[0] ?? '';
}

/** Its arguments are a case's set-up, its checks, and the hook's command. `shared` comes before each set-up. */
export function sceneScript(shared: string[]): string[] {
  return [
    '# A case with a set-up and checks runs in a new project and home folder.',
    'payload() { sed "s|<project>|$CLAUDE_PROJECT_DIR|g; s|<home>|$HOME|g" ~/payload; }',
    'origin=$PWD set_up=$1 checks=$2; shift 2',
    `scratch=$(mktemp -d) && cd -P "$scratch" && trap 'rm -rf "$scratch"' EXIT || exit`,
    'export HOME="$PWD" CLAUDE_PROJECT_DIR="$PWD/project" PATH="$PWD/bin:$PATH"',
    'cat >payload; mkdir project && cd project || exit',
    `{ ${[...shared, 'eval "$set_up"'].join('; ')}; } >/dev/null 2>&1`,
    'payload >~/in; "$@" <~/in >~/out 2>~/err; code=$?',
    `cd "$CLAUDE_PROJECT_DIR" && eval "$checks" || exit ${FAILED_CHECK}`,
    'cat ~/out; exit "$code"',
  ];
}

/** A row's set-up and its checks, each as one line of `sh`. None for a case without a scene. */
export function sceneCells({ scene }: Case): string[] {
  return scene ? [scene.setUp.join('; '), scene.checks.join(' && ')] : [];
}

export function indented(lines: string[], width: number): string {
  return lines.map((line) => `${' '.repeat(width)}${line}\n`).join('');
}
