import type { BlockWriter } from '../types.ts';
import { singleQuoted, spacedJson } from './literals.ts';
import { FAILED_CHECK, indented, sceneCells } from './scene-script.ts';

const CONSTANTS: Record<string, string> = { true: 'True', false: 'False', null: 'None' };

export const python: BlockWriter = {
  comment: '#',
  string: spacedJson,
  row: (one) => `(${[literal(one.want), literal(one.fields), ...sceneCells(one).map(singleQuoted)].join(', ')}),`,
  block: ({ header, base, project, plugin, args, exitRefuses, sceneScript }, rows) => `\
${importsOs(header) ? '' : 'import os\n\n'}\
if __name__ == "__main__" and os.environ.get("CLAUDE_HOOK_SELFTEST"):
    import json
    import subprocess
    import sys

    cases = [
        ${rows}
    ]
    base = ${literal(base)}
    script = os.path.realpath(__file__)
    project = os.path.normpath(os.path.join(os.path.dirname(script), ${literal(project)}))
    env = {**os.environ, "CLAUDE_HOOK_SELFTEST": "", "CLAUDE_PROJECT_DIR": project}
${plugin === undefined ? '' : `    env["CLAUDE_PLUGIN_ROOT"] = os.path.join(project, ${literal(plugin)})\n`}\
${sceneScript ? `    in_scene = r"""\n${indented(sceneScript, 8)}    """\n` : ''}\
    failed = 0
    for want, fields${sceneScript ? ', *scene' : ''} in cases:
        payload = {**base, **fields}
        line = json.dumps(payload, separators=(",", ":"), ensure_ascii=False) + "\\n"
        for name, folder in ("<project>", project), ("<home>", os.path.expanduser("~")):
            line = ${sceneScript ? 'line if scene else ' : ''}line.replace(name, json.dumps(folder)[1:-1])
        argv = [${['sys.executable', 'script', ...args.map(literal)].join(', ')}]
${sceneScript ? '        argv = ["sh", "-c", in_scene, "sh", *scene, *argv] if scene else argv\n' : ''}\
        run = subprocess.run(argv, input=line.encode(), capture_output=True, cwd=project, env=env)
        try:
            answer = json.loads(run.stdout) if run.stdout.strip().startswith(b"{") else {}
        except ValueError:
            answer = {}
        own = answer.get("hookSpecificOutput") or {}
        own = own if own.get("hookEventName") == payload["hook_event_name"] else {}
        decision = own.get("permissionDecision") or own.get("decision", {}).get("behavior")
        if answer.get("continue") is False:
            got = "halt"
        elif ${exitRefuses ? 'run.returncode == 2 or ' : ''}decision == "deny" or answer.get("decision") == "block":
            got = "block"
        elif decision in ("allow", "ask", "defer") or answer.get("decision") == "approve":
            got = decision or "allow"
${sceneScript ? `        elif run.returncode == ${FAILED_CHECK}:\n            got = "failed-check"\n` : ''}\
        elif own.get("additionalContext"):
            got = "context"
        else:
            got = f"exit-{run.returncode}" if run.returncode else "pass"
        if got != want:
            print(f"FAIL want={want} got={got} :: {json.dumps(fields)}"${sceneScript ? ', *scene' : ''})
            failed = 1
    if not failed:
        print(f"{os.path.basename(script)}: all {len(cases)} self-tests passed")
    sys.exit(failed)`,
};

function literal(value: unknown): string {
  return spacedJson(value).replace(/"(?:\\.|[^"\\])*"|true|false|null/g, (token) => CONSTANTS[token] ?? token);
}

function importsOs(header: string): boolean {
  return /^import (\w+, *)*os(,|\s*$)/m.test(header);
}
