import { expect, test } from 'vitest';
import { SCRIPT, wiring } from '../../discover/support.ts';
import { jsonReport, makeProject } from '../../helpers/project.ts';

const OWN = '"$CLAUDE_PROJECT_DIR"/.claude/hooks';

/** For each handler in order, the wiring findings about it. All run in one project, to save time. */
async function findingsOn(commands, scripts, { event = 'PostToolUse', ...options } = {}) {
  const files = Object.fromEntries(Object.entries(scripts).map(([name, text]) => [`.claude/hooks/${name}`, text]));
  const root = makeProject(
    { files: { ...files, '.claude/settings.json': wiring(commands, { event, matcher: 'Bash' }) } },
    options,
  );
  const { hooks, findings } = await jsonReport(root);
  // The handlers share their scripts, which is no fault here.
  const relevant = findings.filter(
    ({ rule, severity }) => /^(wiring(?!\/duplicate)|portable)/.test(rule) || severity === 'error',
  );
  return hooks.map(({ id }) =>
    relevant.filter(({ hook }) => hook === id).map(({ rule, message }) => `${rule} ${message}`),
  );
}

const one = (pattern) => [expect.stringMatching(pattern)];

test('each obstacle gives one finding, and only a fault of the project is an error', async () => {
  const found = await findingsOn(
    [
      `${OWN}/gone`,
      `${OWN}/closed`,
      `${OWN}/windows`,
      `${OWN}/foreign`,
      'sound.sh',
      'no-such-program --flag',
      '/opt/no-such/bin/program',
      'node "$CLAUDE_PROJECT_DIR"/dist/hook.js',
      '~/.claude/hooks/mine.sh',
      'cat <<<x',
    ],
    { closed: 'exit 0\n', windows: '#!/bin/sh\r\nexit 0\r\n', foreign: '#!/opt/no-such/bash\n', 'sound.sh': SCRIPT },
  );
  expect(found).toEqual([
    one(/^wiring\/cannot-start .*does not exist/),
    one(/^wiring\/cannot-start .*not executable/),
    one(/^wiring\/cannot-start .*line ends/),
    one(/^wiring\/not-run .*needs \/opt\/no-such\/bash/),
    one(/^wiring\/cannot-start .*PATH/),
    one(/^wiring\/not-run .*needs no-such-program/),
    one(/^wiring\/not-run .*needs \/opt\/no-such\/bin\/program/),
    one(/^wiring\/not-run .*not there yet/),
    one(/^wiring\/not-run .*not part of the project/),
    one(/^portable\/shell/),
  ]);
});

test('a path that breaks is found in the command and in the script', async () => {
  const found = await findingsOn(
    [
      '$CLAUDE_PROJECT_DIR/.claude/hooks/sound 2>/dev/null || true',
      'sh .claude/hooks/sound 2>/dev/null || true',
      `${OWN}/splits`,
      `${OWN}/relative`,
      'cd "$CLAUDE_PROJECT_DIR" && .claude/hooks/sound',
      'D=$CLAUDE_PROJECT_DIR; "$D"/.claude/hooks/sound',
      `${OWN}/looks-around`,
    ],
    {
      sound: SCRIPT,
      splits: '#!/bin/sh\nexec sh $CLAUDE_PROJECT_DIR/.claude/hooks/sound\n',
      relative: '#!/bin/sh\n. .claude/hooks/sound\n',
      'looks-around': '#!/bin/sh\n[ -d .claude ] && echo here\nexit 0\n',
    },
  );
  const [space, subfolder] = [one(/^wiring\/fragile-path .*space/), one(/^wiring\/fragile-path .*subfolder/)];
  expect(found).toEqual([space, subfolder, space, subfolder, [], [], []]);
});

test('a refusal that is silently lost counts, unless it is policy', async () => {
  const refuse = '&& { echo "Not that." >&2; exit 2; }\nexit 0\n';
  const found = await findingsOn(
    [`${OWN}/loses-rules`, `${OWN}/only-here`],
    {
      'loses-rules': `#!/bin/sh\ngrep -qsf .claude/hooks/deny.txt ${refuse}`,
      'only-here': `#!/bin/sh\n[ -d .claude ] && grep -q shutdown ${refuse}`,
      'deny.txt': 'shutdown\n',
    },
    { event: 'PreToolUse' },
  );
  expect(found).toEqual([one(/^wiring\/fragile-path .*deny\.txt/), []]);
});

test('in a project whose real path has a space, an unquoted path is one finding', async () => {
  const commands = ['$CLAUDE_PROJECT_DIR/.claude/hooks/sound', `${OWN}/sound`];
  const found = await findingsOn(commands, { sound: SCRIPT }, { name: 'my project' });
  expect(found).toEqual([one(/^wiring\/fragile-path .*space/), []]);
});

test('a missing interpreter is no obstacle where the command has another way to start the script', async () => {
  const script = `${OWN}/check.py`;
  const found = await findingsOn(
    [
      `python9 ${script} || python3 ${script}`,
      `python9 ${script} 2>/dev/null || python3 ${script}`,
      `/opt/none/python9 ${script} || python3 ${script}`,
      `if command -v python9 >/dev/null; then python9 ${script}; else python3 ${script}; fi`,
      `command -v python9 >/dev/null && exec python9 ${script}; exec python3 ${script}`,
      `python9 ${script} || python8 ${script}`,
    ],
    { 'check.py': 'import sys\nsys.stdin.read()\n' },
  );
  expect(found).toEqual([[], [], [], [], [], one(/^wiring\/not-run .* needs python8,/)]);
});
