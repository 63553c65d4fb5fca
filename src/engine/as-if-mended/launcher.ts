import { basename, relative, resolve } from 'node:path';
import { shebangOf } from '../../discover/scripts/language.ts';
import type { Hook, Project, Script } from '../../discover/types.ts';
import { tracePlanOf } from '../../exec/trace/tracing.ts';
import { isUnbuilt } from '../../exec/unrunnable.ts';
import type { Finding } from '../../result/types.ts';
import { realProgram, STUB_FOLDER } from '../../sandbox/scene.ts';
import type { Campaign } from '../../search/campaign.ts';
import { modelOf } from '../../source/model.ts';
import { quote } from '../../support/shell/quote.ts';
import { type AssumedMend, lacksAmong, standInFor } from './mend.ts';

// A launcher such as uv or tsx only starts a script. Where it is missing or wants the network, the machine's own Python
// or Node can do that.

const LAUNCHER = /^(uvx?|poetry|pipenv|pdm|hatch|pixi|python[\d.]*|py|tsx|ts-node|npx|pnpx|bunx|pnpm|yarn|bun|node)$/;

interface LauncherStandIn {
  launcher: string;
  /** For a scene. */
  files: Record<string, string>;
}

/** For a hook whose launcher is missing here, or wants the network. */
export async function withStandIn({ hook, project }: Campaign, faults: Finding[]): Promise<AssumedMend | undefined> {
  const lacks = lacksAmong(faults);
  const standIn = lacks.length > 0 && (await launcherStandIn(hook, project));
  if (!standIn || !hook.wiring) return undefined;
  const { launcher, files } = standIn;
  return {
    ...standInFor({ ...hook, wiring: { ...hook.wiring, missingScript: undefined } }, launcher, lacks),
    why: `${launcher} cannot start it here, so a stand-in did`,
    caveat: `A stand-in for ${launcher} started the hook.`,
    // With `programs`, the stubs are on PATH.
    change: ({ scene, ...input }) => ({
      ...input,
      scene: { programs: {}, ...scene, files: { ...scene?.files, ...files } },
    }),
  };
}

async function launcherStandIn(hook: Hook, project: Project): Promise<LauncherStandIn | undefined> {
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
  const name = basename(launcher);
  const interpreter = name.startsWith('py') ? 'python3' : name === 'node' && name;
  // The hook may use the same launcher for its tools. Those that have no stub pass.
  const text = `#!/bin/sh
start() {
  while [ $# -gt 0 ]; do
    case $1 in *${quote(basename(script.path))}) ${start.command} ;; esac
    if [ -f "${STUB_FOLDER}/$1" ]; then exec "$@"; fi
    shift
  done
}
start "$@"
${interpreter ? `${execOf(interpreter)} "$@"` : ''}
`;
  return { launcher: name, files: { ...start.files, [path]: text } };
}

async function startOf(
  script: Script,
  hook: Hook,
  project: Project,
): Promise<{ command: string; files?: Record<string, string> } | undefined> {
  if (script.language === 'python') return { command: `${execOf('python3')} "$@"` };
  // Node has none of Bun's own API.
  if (/\bBun\.|["']bun["':]/.test(modelOf(hook, project).code)) return undefined;
  if (script.language === 'javascript') return { command: `${execOf('node')} "$@"` };
  if (script.language !== 'typescript') return undefined;
  const { bundleOf } = await import('../../exec/warm/bundle.ts');
  const sources = [{}, tracePlanOf(modelOf(hook, project)).sources];
  const [plain, traced] = await Promise.all(sources.map((some) => bundleOf(script.path, some)));
  if (!plain || !traced) return undefined;
  const head = `import { createRequire as __requireAt } from 'node:module';
const module = {};
process.argv[1] = ${JSON.stringify(script.path)};
`;
  return {
    command: `shift; ${execOf('node')} "${STUB_FOLDER}/\${HOOK_TRACE:+traced-}script.mjs" "$@"`,
    files: { [`${STUB_FOLDER}/script.mjs`]: head + plain, [`${STUB_FOLDER}/traced-script.mjs`]: head + traced },
  };
}

function execOf(program: string): string {
  return `exec "${realProgram(program)}"`;
}
