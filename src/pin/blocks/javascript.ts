import type { BlockWriter } from '../types.ts';
import { singleQuoted, spacedJson } from './literals.ts';
import { FAILED_CHECK, indented, sceneCells } from './scene-script.ts';
import { conditionsFor, type Sign } from './signs.ts';

const SPAWN = `\
    const { status, stdout } = spawnSync(process.execPath, argv, { input: \`\${line}\\n\`, cwd: project, env });`;
const SPAWN_IN_SCENE = `\
    const options = { input: \`\${scene ? JSON.stringify(payload) : line}\\n\`, cwd: project, env };
    const { status, stdout } = scene
      ? spawnSync("sh", ["-c", inScene, "sh", ...scene, process.execPath, ...argv], options)
      : spawnSync(process.execPath, argv, options);`;
const ANY_JSON = '    if (got === "pass" && String(stdout).startsWith("{")) got = "json";\n';

/** One text for CommonJS, ES modules and strict TypeScript, under Node, tsx and Bun. */
export const javascript: BlockWriter = {
  comment: '//',
  string: spacedJson,
  embedded,
  row: (one) => {
    const scene = one.scene ? `, scene: [${sceneCells(one).map(singleQuoted).join(', ')}]` : '';
    return `{ want: "${one.want}", fields: ${spacedJson(one.fields)}${scene} },`;
  },
  block: ({ script, base, project, plugin, args, exitRefuses }, rows) => `\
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
  const folder = (name = "") => JSON.stringify(name === "<home>" ? String(process.env.HOME) : project).slice(1, -1);
  const argv = [${['...process.execArgv', 'script', ...args.map(spacedJson)].join(', ')}];
  let failed = 0;
  for (const { want, fields } of cases) {
    const payload = { ...base, ...fields };
    const line = JSON.stringify(payload).replace(/<project>|<home>/g, folder);
${SPAWN}
    let got = status === 0 ? "pass" : ${exitRefuses ? 'status === 2 ? "block" : ' : ''}\`exit-\${status}\`;
${ANY_JSON}\
    if (got === want) continue;
    console.log(\`FAIL want=\${want} got=\${got} :: \${JSON.stringify(fields)}\`);
    failed = 1;
  }
  if (!failed) console.log(\`\${basename(script)}: all \${cases.length} self-tests passed\`);
  process.exit(failed);
}`,
  readJson: ({ event }) => [
    ANY_JSON,
    `    let answer;
    try {
      answer = JSON.parse(String(stdout));
    } catch {}
    const own = answer?.hookSpecificOutput?.hookEventName === "${event}" ? answer.hookSpecificOutput : {};
    ${conditionsFor(event, conditionOf, 'got === "block"')
      .map(([want, conditions]) => `if (${conditions.join(' || ')}) got = "${want}";\n`)
      .join('    else ')}`,
  ],
  setScenes: (_, sceneScript) => [
    [
      '  let failed = 0;\n  for (const { want, fields } of',
      `  const inScene = \`\n${embedded(indented(sceneScript, 4))}  \`;\n  let failed = 0;\n  for (const { want, fields, scene } of`,
    ],
    [SPAWN, SPAWN_IN_SCENE],
    ['${JSON.stringify(fields)}`)', '${JSON.stringify(fields)}`, ...(scene ?? []))'],
  ],
  nameFailedCheck: [': `exit-${status}`', `: status === ${FAILED_CHECK} ? "failed-check" : \`exit-\${status}\``],
};

function embedded(text: string): string {
  return text.replace(/[\\`]|\$\{/g, '\\$&');
}

function conditionOf({ holder, key, value }: Sign): string {
  const read = `${holder}${holder === 'own' ? '' : '?'}.${key}`;
  return value === undefined ? read : `${read} === ${JSON.stringify(value)}`;
}

/** A script that others import must not start its test in the middle of theirs. */
function unlessImported(source: string): string {
  if (/\b(module\.exports|exports\.\w+) *=/.test(source)) return ' && require.main === module';
  const main = 'process.getBuiltinModule("node:fs").realpathSync(String(process.argv[1]))';
  return /^export /m.test(source) ? ` && import.meta.filename === ${main}` : '';
}
