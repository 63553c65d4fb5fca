import fc from 'fast-check';

const pick = (...values) => fc.constantFrom(...values);
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
/** An object with each key present in one case out of its `odds`. */
const sparse = (entries) =>
  fc
    .record(Object.fromEntries(Object.entries(entries).map(([key, [odds, value]]) => [key, oneIn(odds, value)])))
    .map((object) => JSON.parse(JSON.stringify(object)));
const oneIn = (odds, value) => weighted([1, value], [odds - 1, fc.constant(undefined)]);
const mostly = (...values) => weighted([14, pick(...values)], [1, pick(null, 5, 'Yes', [], {})]);

/** What a hook might print on an event: sound answers, near misses and noise. */
export function stdoutArbitrary(event) {
  const promptAnswer = sparse({
    behavior: [1, mostly('allow', 'deny')],
    message: [2, mostly('REASON_TEXT')],
    interrupt: [4, mostly(true, false)],
  });
  const specific = sparse({
    hookEventName: [1, weighted([12, pick(event)], [1, pick('PostToolUse', 'Stop', 'SessionEnd', 'Nope', undefined)])],
    permissionDecision: [
      /^Pre(Tool|Skill|Model)/.test(event) ? 1 : 8,
      mostly('allow', 'deny', 'ask', 'defer', undefined),
    ],
    permissionDecisionReason: [2, mostly('OTHER_TEXT', '')],
    additionalContext: [2, mostly('CONTEXT_TEXT', 'CONTEXT_TEXT', '')],
    updatedInput: [8, mostly({ command: 'touch rewritten' }, { description: 'No command' }, { command: 5 })],
    decision: [event === 'PermissionRequest' ? 1 : 12, promptAnswer],
  });
  const json = sparse({
    decision: [3, mostly('block', 'block', 'block', 'approve', 'deny')],
    reason: [2, mostly('REASON_TEXT', 'REASON_TEXT', '')],
    continue: [5, mostly(false, true)],
    stopReason: [6, mostly('STOP_TEXT')],
    systemMessage: [8, mostly('SYSMSG_TEXT')],
    suppressOutput: [10, mostly(true)],
    permissionDecision: [12, pick('deny')],
    hookSpecificOutput: [2, specific],
  });
  const dress = weighted(
    [8, pick(JSON.stringify, (value) => `${JSON.stringify(value, null, 2)}\n`)],
    [2, pick(...DRESSES).map((template) => (value) => template(JSON.stringify(value)))],
  );
  return weighted(
    [8, fc.tuple(json, dress).map(([value, print]) => print(value))],
    [1, pick('', 'OUT_TEXT\n', '[]', '\n')],
  );
}

const DRESSES = [
  (text) => `\ufeff ${text}\r\n`,
  (text) => `OUT_TEXT\n${text}`,
  (text) => `${text}\nOUT_TEXT`,
  (text) => `${text}\n${text}`,
  (text) => `{"log":1}\n${text}`,
  (text) => text.slice(0, -1),
  (text) => `${text.slice(0, -1)},}`,
  (text) => text.replaceAll('"', "'"),
];

/** One hook's deeds, in the form of the recorded rows. */
export function deedsArbitrary(event) {
  const command = fc.record({
    handler: weighted(
      [8, pick({})],
      [3, pick({ onFailure: 'block' })],
      [1, pick({ async: true }, { onFailure: 'continue' })],
    ),
    exit: pick(0, 0, 0, 0, 1, 2, 2, 127),
    stdout: stdoutArbitrary(event),
    stderr: pick('', 'ERR_TEXT\n', 'ERR_TEXT: No such file or directory\n'),
  });
  const http = fc.record({
    handler: pick({ type: 'http' }, { type: 'http', onFailure: 'block' }),
    status: pick(200, 200, 200, 200, 201, 403, 500),
    stdout: stdoutArbitrary(event),
  });
  return weighted([6, command], [event === 'SessionStart' ? 0 : 1, http]);
}

const TOOL_NAME = pick(
  ...'Bash Edit Write Read Agent Task Glob Grep WebFetch MultiEdit bash Web dit mcp__ mcp__demo mcp__demo__echo'.split(
    ' ',
  ),
);

export const matcherArbitrary = fc
  .array(
    fc.tuple(
      pick('', '', '', '', '', '^', '(', '.*', '*', ' ', '(?!', '['),
      TOOL_NAME,
      pick('', '', '', '', '', '$', ')', '.*', '*', '?', '(git *)', ']', '-'),
      pick('|', '|', '|', ',', ', ', ' | ', ' ', ';'),
    ),
    { minLength: 1, maxLength: 3 },
  )
  .map((pieces) => pieces.flat().slice(0, -1).join(''));

const ARGUMENT = weighted(
  [
    12,
    pick('push', 'status', 'main', '--force', '-rf', 'a.txt', 'test', '"push"', "'a b'", '"x; rm y"', '*.ts', '~/x'),
  ],
  [2, pick('$HOME', '$FOO', '"$FOO"', '"$PWD/x"', '${FOO}', '$(date)', '"at $(date)"', '`ls`', '{a,b}', 'a\\ b')],
);
const PREFIX = weighted(
  [6, pick('')],
  [
    3,
    pick('FOO=1 ', 'sudo ', 'sudo -u x ', 'env A=1 ', 'timeout 5 ', 'nohup ', 'command ', 'xargs -n 1 ', 'nice -n 5 '),
  ],
  [1, pick('npx ', 'echo ', 'eval ', '/usr/bin/', 'uv run ')],
);
const simpleCommand = fc
  .tuple(
    PREFIX,
    pick('git', 'git', 'npm', 'rm', 'ls', 'gitk'),
    fc.array(ARGUMENT, { maxLength: 3 }),
    weighted([6, pick('')], [1, pick(' > out.txt', ' 2>&1', ' 2>/dev/null', ' < a.txt')]),
  )
  .map(([prefix, program, args, redirect]) => prefix + [program, ...args].join(' ') + redirect);

export const commandArbitrary = fc
  .tuple(
    weighted(
      [4, pick('A')],
      [4, pick('A && B', 'A || B', 'A; B', 'A | B', 'A\nB', 'A & B')],
      [3, pick('(A)', '{ A; }', 'if A; then B; fi', 'for i in 1 2; do A; done', 'while A; do B; done', 'echo $(A)')],
      [
        1,
        pick(
          'time A',
          '! A',
          'A # B',
          "cat <<'EOF'\nA\nEOF",
          'cat <<EOF\nA\nEOF',
          'X=$(A); B',
          'case x in x) A;; esac',
        ),
      ],
    ),
    simpleCommand,
    simpleCommand,
  )
  .map(([form, A, B]) => form.replace(/\b[AB]\b/g, (name) => ({ A, B })[name]));

export const commandRuleArbitrary = fc
  .tuple(
    pick('git', 'git', 'npm', 'rm', 'ls', '*', 'sudo', 'g*t'),
    pick('', '', '', ' push', ' test', ' -rf', ' * main', ' status'),
    pick(' *', ' *', ':*', '*', '', ' --force'),
  )
  .map((pieces) => `Bash(${pieces.join('')})`);

export const pathArbitrary = fc
  .tuple(
    pick('@PROJECT@', '@PROJECT@', '@PROJECT@', '@HOME@', '/tmp/other'),
    fc.array(pick('src', 'lib', 'deep', 'Src', '.config', 'a b'), { maxLength: 3 }),
    pick('a.ts', 'b.TS', '.env', '.env.local', 'c.md', 'a.test.ts'),
  )
  .map(([base, folders, name]) => [base, ...folders, name].join('/'));

export const pathRuleArbitrary = fc
  .tuple(
    pick('Write', 'Write', 'Write', 'Write', 'Edit'),
    pick('', '', '', '/', './', '**/', '*/', '~/', '//tmp/other/'),
    pick('', '', 'src/', 'src/**/', 'lib/*/', 'deep/'),
    pick('*.ts', '**', '*', '.env*', 'a.ts', '?.md', '*.{ts,md}', 'src', '[ab].*'),
  )
  .map(([tool, ...pieces]) => `${tool}(${pieces.join('')})`);

const GROUP = { hooks: [{ type: 'command', command: 'echo stray' }] };

/** A settings file with mistakes that people make. Its handlers `echo` a word. */
export function settingsArbitrary(word) {
  const rarely = (sound, ...mistakes) => weighted([11, pick(...sound)], [1, pick(...mistakes)]);
  const handler = sparse({
    type: [1, rarely(['command'], 'cmd', undefined, 'prompt')],
    command: [1, rarely([`echo ${word}-a`, `echo ${word}-b`, `echo ${word}-c`, 'echo shared'], undefined, ['echo'])],
    timeout: [4, pick(30, 30, 5000, 20.5, '30', 0, null)],
    if: [8, pick('', 'Bash(touch *)', 'Bash(git *)', ['Bash'])],
    onFailure: [12, pick('block', 'continue', 'deny')],
    shell: [12, pick('bash', 'bash', 'sh')],
    statusMessage: [12, pick('Checking', 'Checking', 5)],
    timout: [12, pick(5)],
  });
  const group = sparse({
    matcher: [1, rarely([undefined, 'Bash', 'Write', '*'], null, ['Bash'], 'Bash[')],
    hooks: [1, weighted([20, fc.array(handler, { minLength: 1, maxLength: 2 })], [1, handler])],
    note: [10, pick('Mine')],
  });
  const groups = weighted(
    [20, fc.array(weighted([20, group], [1, handler]), { maxLength: 2 })],
    [1, group],
    [1, pick(null, 'x')],
  );
  return sparse({
    hooks: [
      1,
      sparse({ PreToolUse: [2, groups], UserPromptSubmit: [1, groups], Stop: [2, groups], stop: [10, groups] }),
    ],
    disableAllHooks: [8, pick(true, false, false, 'true')],
    model: [12, pick('sonnet', 5)],
    env: [12, pick({ A: '1' }, { A: 1 }, 'A=1')],
    permissions: [10, pick({ allow: ['Read'] }, { allow: 'Read' }, { deny: ['Read('] }, { defaultMode: 'ask' })],
    statusLine: [20, pick({ type: 'command', command: 'true' }, { command: 'true' })],
    Stop: [20, pick([GROUP])],
    PreToolUse: [30, pick([GROUP], [])],
    old: [15, pick({ PreToolUse: [GROUP] }, { Stop: [GROUP] }, [GROUP], 'text')],
  });
}
