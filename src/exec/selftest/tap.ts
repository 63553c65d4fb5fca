import { basename } from 'node:path';
import { omit } from 'es-toolkit';
import type { Script } from '../../discover/types.ts';
import type { Input } from '../../inputs/types.ts';
import { CALLER_INPUT, COMMON_INPUT } from '../../protocol/events.ts';
import { objectIn } from '../../protocol/shapes.ts';
import { type Execution, HOME, type Scene } from '../../sandbox/types.ts';
import { textAt } from '../../support/json/values.ts';

const FOLDER = `${HOME}/.tap`;
const RECORD = `${FOLDER}/sent`;
const MOST_INPUTS = 200;

// Each tap acts only where the test has started the hook again with the variable cleared.
const SHELL = `[ -n "\${CLAUDE_HOOK_SELFTEST:-}" ] || { _tap='${RECORD}-'$$; cat >"$_tap"; exec <"$_tap"; }`;

const PYTHON = `import os, sys
if not os.environ.get("CLAUDE_HOOK_SELFTEST") and os.path.basename(sys.argv[0]) == os.environ.get("HOOK_TAPPED"):
    with open("${RECORD}-%d" % os.getpid(), "w+b") as record:
        record.write(sys.stdin.buffer.raw.read())
        record.seek(0)
        os.dup2(record.fileno(), 0)
`;

const NODE = `const childProcess = require('node:child_process');
let count = 0;
for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
  const original = childProcess[name];
  childProcess[name] = (...args) => {
    const input = args.find((arg) => arg?.input)?.input;
    if (input) require('node:fs').writeFileSync("${RECORD}-" + process.pid + count++, input);
    return original(...args);
  };
}
require('node:module').syncBuiltinESMExports();
`;

/** A scene in which what a self-test sends to its hook is recorded. Undefined for a language that we cannot tap. */
export function tapScene({ language, path, source }: Script): Scene | undefined {
  const folder = { [`${FOLDER}/.keep`]: '' };
  switch (language) {
    case 'shell': {
      const [, shebang = '', rest] = /^(#!.*\n)?([\s\S]*)$/.exec(source) ?? [];
      return { files: { ...folder, [path]: `${shebang}${SHELL}\n${rest}` } };
    }
    case 'python':
      return {
        files: { [`${FOLDER}/sitecustomize.py`]: PYTHON },
        env: { PYTHONPATH: FOLDER, HOOK_TAPPED: basename(path) },
      };
    case 'javascript':
    case 'typescript':
      return { files: { [`${FOLDER}/tap.cjs`]: NODE }, env: { NODE_OPTIONS: `--require "${FOLDER}/tap.cjs"` } };
    default:
      return undefined;
  }
}

/** The payloads that were recorded, as inputs. `event` is empty where the test did not name it. */
export function tappedInputs({ written }: Execution): Input[] {
  const records = written.filter(({ path }) => path.startsWith(`${RECORD}-`));
  const texts = records
    .sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }))
    .map(({ text = '' }) => text);
  return [...new Set(texts)].flatMap(inputOf).slice(0, MOST_INPUTS);
}

/** The test's own session, folder and transcript are gone with its run. */
function inputOf(text: string): Input[] {
  const payload = objectIn(text);
  // Tests also send broken JSON, which the client never does.
  if (!payload) return [];
  const fields = omit(
    payload,
    COMMON_INPUT.filter((key) => !CALLER_INPUT.includes(key)),
  );
  return [{ event: textAt(payload, 'hook_event_name') ?? '', fields }];
}
