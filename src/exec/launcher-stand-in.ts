import { basename, relative, resolve } from 'node:path';
import { shebangOf } from '../discover/scripts/language.ts';
import type { Hook, Project, Script } from '../discover/types.ts';
import { STUB_FOLDER } from '../sandbox/scene.ts';
import { modelOf } from '../source/model.ts';
import { quote } from '../support/shell/quote.ts';
import { tracePlanOf } from './trace/tracing.ts';
import { isUnbuilt } from './unrunnable.ts';

// A launcher such as uv or tsx only starts a script. Where it is missing or wants the network, the machine's own Python
// or Node can do that.

const LAUNCHER = /^(uvx?|poetry|pipenv|pdm|hatch|pixi|python[\d.]*|py|tsx|ts-node|npx|pnpx|bunx|pnpm|yarn|bun|node)$/;

export interface LauncherStandIn {
  launcher: string;
  /** For a scene. */
  files: Record<string, string>;
}

export async function launcherStandIn(hook: Hook, project: Project): Promise<LauncherStandIn | undefined> {
  const { script, wiring } = hook;
  if (!script || !wiring) return undefined;
  const isDirect = wiring.started.some(({ direct }) => direct);
  const named = [...wiring.programs, ...(isDirect ? shebangOf(script.source) : [])];
  const inProject = wiring.missingScript && isUnbuilt(wiring.missingScript) ? [wiring.missingScript] : [];
  const launcher = [...inProject, ...named].find((name) => LAUNCHER.test(basename(name)));
  const start = launcher && (await startOf(script, hook, project));
  if (!launcher || !start) return undefined;

  const { projectDir } = wiring;
  const path = launcher.includes('/')
    ? relative(projectDir, resolve(projectDir, launcher))
    : `${STUB_FOLDER}/${launcher}`;
  // The hook may use the same launcher for its tools. Those that have no stub pass.
  const text = `#!/bin/sh
real() { PATH=\${PATH#*/.stubs:} command -v "$1"; }
start() {
  while [ $# -gt 0 ]; do
    case $1 in *${quote(basename(script.path))}) ${start.command} ;; esac
    if [ -f "$HOME/.stubs/$1" ]; then exec "$@"; fi
    shift
  done
}
start "$@"
${/^(py|node)/.test(basename(launcher)) ? `exec "$(real ${script.language === 'python' ? 'python3' : 'node'})" "$@"` : ''}
`;
  return { launcher: basename(launcher), files: { ...start.files, [path]: text } };
}

async function startOf(
  script: Script,
  hook: Hook,
  project: Project,
): Promise<{ command: string; files?: Record<string, string> } | undefined> {
  if (script.language === 'python') return { command: 'exec "$(real python3)" "$@"' };
  if (script.language === 'javascript') return { command: 'exec "$(real node)" "$@"' };
  // Only Bun has what a script asks of it by name.
  if (script.language !== 'typescript' || /\bBun\.|["']bun["':]/.test(modelOf(hook, project).code)) return undefined;
  const { bundleOf } = await import('./warm/bundle.ts');
  const sources = [{}, tracePlanOf(modelOf(hook, project)).sources];
  const [plain, traced] = await Promise.all(sources.map((some) => bundleOf(script.path, some)));
  if (!plain || !traced) return undefined;
  const head = `import { createRequire as __requireAt } from 'node:module';
const module = {};
process.argv[1] = ${JSON.stringify(script.path)};
`;
  return {
    command: `shift; exec "$(real node)" "$HOME/.stubs/\${HOOK_TRACE:+traced-}script.mjs" "$@"`,
    files: { [`${STUB_FOLDER}/script.mjs`]: head + plain, [`${STUB_FOLDER}/traced-script.mjs`]: head + traced },
  };
}
