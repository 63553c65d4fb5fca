import type { BlockWriter } from '../types.ts';
import { singleQuoted, spacedJson } from './literals.ts';
import { FAILED_CHECK, indented, sceneCells } from './scene-script.ts';

const SPAWN = `\
    const { status, stdout } = spawnSync(process.execPath, argv, { input: \`\${line}\\n\`, cwd: project, env });`;
const SPAWN_IN_SCENE = `\
    const options = { input: \`\${scene ? JSON.stringify(payload) : line}\\n\`, cwd: project, env };
    const { status, stdout } = scene
      ? spawnSync("sh", ["-c", inScene, "sh", ...scene, process.execPath, ...argv], options)
      : spawnSync(process.execPath, argv, options);`;

/** One text for CommonJS, ES modules and strict TypeScript, under Node, tsx and Bun. */
export const javascript: BlockWriter = {
  comment: '//',
  string: spacedJson,
  row: (one) => {
    const scene = one.scene ? `, scene: [${sceneCells(one).map(singleQuoted).join(', ')}]` : '';
    return `{ want: "${one.want}", fields: ${spacedJson(one.fields)}${scene} },`;
  },
  block: ({ script, base, project, plugin, args, exitRefuses, sceneScript }, rows) => `\
if (process.env.CLAUDE_HOOK_SELFTEST${unlessImported(script.source)}) {
  const cases = [
    ${rows}
  ];
  const base = ${spacedJson(base)};
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { basename, resolve } = process.getBuiltinModule("node:path");
  const script = process.getBuiltinModule("node:fs").realpathSync(String(process.argv[1]));
  const project = resolve(script, "..", ${spacedJson(project)});
  const env = { ...process.env, CLAUDE_HOOK_SELFTEST: "", CLAUDE_PROJECT_DIR: project\
${plugin === undefined ? '' : `, CLAUDE_PLUGIN_ROOT: resolve(project, ${spacedJson(plugin)})`} };
${sceneScript ? `  const inScene = \`\n${indented(sceneScript, 4).replace(/[\\`]|\$\{/g, '\\$&')}  \`;\n` : ''}\
  let failed = 0;
  for (const { want, fields${sceneScript ? ', scene' : ''} } of cases) {
    const payload = { ...base, ...fields };
    const line = JSON.stringify(payload).replace(/<project>|<home>/g, (name) =>
      JSON.stringify(name === "<home>" ? String(process.env.HOME) : project).slice(1, -1),
    );
    const argv = [${['...process.execArgv', 'script', ...args.map(spacedJson)].join(', ')}];
${sceneScript ? SPAWN_IN_SCENE : SPAWN}
    let answer;
    try {
      answer = JSON.parse(String(stdout));
    } catch {}
    const own = answer?.hookSpecificOutput?.hookEventName === payload.hook_event_name ? answer.hookSpecificOutput : {};
    const decision = own.permissionDecision ?? own.decision?.behavior;
    let got = status === 0 ? "pass" : \`exit-\${status}\`;
    if (answer?.continue === false) got = "halt";
    else if (${exitRefuses ? 'status === 2 || ' : ''}decision === "deny" || answer?.decision === "block") got = "block";
    else if (["allow", "ask", "defer"].includes(decision) || answer?.decision === "approve") got = decision ?? "allow";
    else if (own.additionalContext) got = "context";
${sceneScript ? `    else if (status === ${FAILED_CHECK}) got = "failed-check";\n` : ''}\
    if (got === want) continue;
    console.log(\`FAIL want=\${want} got=\${got} :: \${JSON.stringify(fields)}\`${sceneScript ? ', ...(scene ?? [])' : ''});
    failed = 1;
  }
  if (!failed) console.log(\`\${basename(script)}: all \${cases.length} self-tests passed\`);
  process.exit(failed);
}`,
};

/** A script that others import must not start its test in the middle of theirs. */
function unlessImported(source: string): string {
  if (/\b(module\.exports|exports\.\w+) *=/.test(source)) return ' && require.main === module';
  const main = 'process.getBuiltinModule("node:fs").realpathSync(String(process.argv[1]))';
  return /^export /m.test(source) ? ` && import.meta.filename === ${main}` : '';
}
