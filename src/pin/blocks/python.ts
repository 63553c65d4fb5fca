import type { BlockWriter } from '../types.ts';
import { singleQuoted, spacedJson } from './literals.ts';
import { FAILED_CHECK, indented, sceneCells } from './scene-script.ts';
import { conditionsFor, type Sign } from './signs.ts';

const CONSTANTS: Record<string, string> = { true: 'True', false: 'False', null: 'None' };
const ANY_JSON = '        got = "json" if got == "pass" and run.stdout.startswith(b"{") else got\n';

export const python: BlockWriter = {
  comment: '#',
  string: spacedJson,
  embedded: String,
  row: (one) => `(${[literal(one.want), literal(one.fields), ...sceneCells(one).map(singleQuoted)].join(', ')}),`,
  block: ({ header, base, project, plugin, args, exitRefuses }, rows) => `\
${imports(['os'], header, 0)}\
if __name__ == "__main__" and os.environ.get("CLAUDE_HOOK_SELFTEST"):
${imports(['json', 'subprocess', 'sys'], header, 4)}\
    cases = [
        ${rows}
    ]
    base = ${literal(base)}
    script = os.path.realpath(__file__)
    project = os.path.normpath(os.path.join(os.path.dirname(script), ${literal(project)}))
    env = {**os.environ, "CLAUDE_HOOK_SELFTEST": "", "CLAUDE_PROJECT_DIR": project}
${plugin === undefined ? '' : `    env["CLAUDE_PLUGIN_ROOT"] = os.path.join(project, ${literal(plugin)})\n`}\
    failed = 0
    for want, fields in cases:
        line = json.dumps({**base, **fields}, separators=(",", ":"), ensure_ascii=False) + "\\n"
        for name, folder in ("<project>", project), ("<home>", os.path.expanduser("~")):
            line = line.replace(name, json.dumps(folder)[1:-1])
        argv = [${['sys.executable', 'script', ...args.map(literal)].join(', ')}]
        run = subprocess.run(argv, input=line.encode(), capture_output=True, cwd=project, env=env)
        got = {0: "pass"${exitRefuses ? ', 2: "block"' : ''}}.get(run.returncode, f"exit-{run.returncode}")
${ANY_JSON}\
        if got != want:
            print(f"FAIL want={want} got={got} :: {json.dumps(fields)}")
            failed = 1
    if not failed:
        print(f"{os.path.basename(script)}: all {len(cases)} self-tests passed")
    sys.exit(failed)`,
  readJson: ({ event }) => [
    ANY_JSON,
    `        try:
            answer = json.loads(run.stdout) if run.stdout.strip().startswith(b"{") else {}
        except ValueError:
            answer = {}
        own = answer.get("hookSpecificOutput") or {}
        own = own if own.get("hookEventName") == "${event}" else {}
        signs = {
${conditionsFor(event, conditionOf, 'got == "block"')
  .map(([want, conditions]) => `            "${want}": ${conditions.join(' or ')},\n`)
  .join('')}\
        }
        got = next(filter(signs.get, signs), got)\n`,
  ],
  setScenes: (_, sceneScript) => [
    [
      '    failed = 0\n    for want, fields in cases:',
      `    in_scene = r"""\n${indented(sceneScript, 8)}    """\n    failed = 0\n    for want, fields, *scene in cases:`,
    ],
    ['line = line.replace(name, ', 'line = line if scene else line.replace(name, '],
    [
      '        run = subprocess.run(argv, ',
      '        argv = ["sh", "-c", in_scene, "sh", *scene, *argv] if scene else argv\n        run = subprocess.run(argv, ',
    ],
    ['{json.dumps(fields)}")', '{json.dumps(fields)}", *scene)'],
  ],
  nameFailedCheck: ['}.get(run.returncode, ', `, ${FAILED_CHECK}: "failed-check"}.get(run.returncode, `],
};

function conditionOf({ holder, key, value }: Sign): string {
  const read = `${holder === 'own.decision' ? 'own.get("decision", {})' : holder}.get("${key}")`;
  return value === undefined ? read : `${read} ${value ? '==' : 'is'} ${literal(value)}`;
}

function literal(value: unknown): string {
  return spacedJson(value).replace(/"(?:\\.|[^"\\])*"|true|false|null/g, (token) => CONSTANTS[token] ?? token);
}

/** A paragraph with those that the script has not imported yet. */
function imports(modules: string[], header: string, indent: number): string {
  const missing = modules.filter((name) => !new RegExp(`^import (\\w+, *)*${name}(,|\\s*$)`, 'm').test(header));
  const lines = missing.map((name) => `import ${name}`);
  return lines.length > 0 ? `${indented(lines, indent)}\n` : '';
}
