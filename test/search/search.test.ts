import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkInMemory, nodeHook, searchInMemory } from '../helpers/in-memory.ts';

const BASH = { event: 'PreToolUse', matcher: 'Bash' };
const WRITE = { event: 'PreToolUse', matcher: 'Write' };
const STOP = { event: 'Stop' };

async function refusalsOf(body, wire = BASH, files = undefined) {
  const { decisions } = await searchInMemory({ wire, script: nodeHook(body), files });
  return [...decisions.values()]
    .filter(({ decision }) => decision.kind === 'refuses')
    .map(({ results }) => results[0].input);
}

test('a pattern for the JSON text of the payload is answered in the field that it names', async () => {
  const body = `if (/"command": ?"zonk melt"/.test(JSON.stringify(event))) refuse();`;
  expect(await refusalsOf(body)).toMatchObject([{ fields: { tool_input: { command: 'zonk melt' } } }]);
});

test('a hook that compares its input with parts of it gets few runs', async () => {
  const body = `for (let path = given.file_path, up; path !== (up = path.replace(/\\/[^/]*$/, '')); path = up);
console.log('Seen.');`;
  const { results } = await searchInMemory({ wire: WRITE, script: nodeHook(body) });
  expect(results.length).toBeLessThan(40);
});

test('a refusal that is first met on a command with a sentence is tried for bypasses all the same', async () => {
  const script = nodeHook(`if (command.startsWith('git commit')) refuse();`);
  const { findings } = await checkInMemory({ wire: BASH, script }, { rules: ['guard/bypass'] });
  expect(findings.map(({ message }) => message).join()).toContain('cd in front');
});

test('what the agent has said and what it has done are supplied in one transcript', async () => {
  const body = `const blocks = fs.readFileSync(event.transcript_path, 'utf8').trim().split('\\n')
  .flatMap((line) => JSON.parse(line).message?.content ?? []);
const hasBrowsed = blocks.some(({ name }) => /^zonk_browser/.test(name ?? ''));
const said = blocks.map(({ text }) => text ?? '').join(' ');
if (!/zonk verified/.test(said)) process.exit(0);
if (hasBrowsed) refuse();`;
  expect(await refusalsOf(body, STOP)).not.toEqual([]);
});

test('a refusal that was reached behind an echo is reached by a real command too', async () => {
  const body = `if (/^(echo|printf) /.test(command)) console.error('Only prints.');
if (/git +reset +--hard/.test(command)) refuse();`;
  const { decisions } = await searchInMemory({ wire: BASH, script: nodeHook(body) });
  const commands = [...decisions.values()].flatMap(({ results }) =>
    results.map(({ input }) => input.fields.tool_input.command),
  );
  expect(commands.filter((command) => command.startsWith('git reset'))).not.toEqual([]);
});

test('a variable of another agent is not supplied', async () => {
  expect(await refusalsOf('if (process.env.CURSOR_PLUGIN_ROOT) refuse();')).toEqual([]);
});

test('a rule that one tool is excused from is reached through another', async () => {
  const body = `const { tool_name: tool, tool_input: { file_path: path } } = event;
if (tool === 'Write' && path.includes('/zonk')) process.exit(0);
if (path.endsWith('/zonk.cfg')) refuse();`;
  const [refused] = await refusalsOf(body, { event: 'PreToolUse', matcher: 'Write|Read' });
  expect(refused.fields.tool_name).toBe('Read');
});

describe('what the search supplies', () => {
  test.for([
    [
      'a real command for a pattern',
      `if (/terraform +destroy/.test(command)) refuse();`,
      { fields: { tool_input: { command: 'terraform destroy -auto-approve' } } },
    ],
    [
      'a pattern that is put together as it runs',
      `if (new RegExp(['zo', 'nk +m', 'elt'].join('')).test(command)) refuse();`,
      {},
    ],
    [
      'each word of a command',
      `const [a, b, ...rest] = command.split(' '); if (a === 'zonk' && b === 'melt' && rest.includes('--live')) refuse();`,
      {},
    ],
    [
      'two flags that are joined later',
      `const a = command.includes('zonk'), b = /--live/.test(command);\nif (a & b) refuse();`,
      {},
    ],
    ['a long text', `if (command.length > 700) refuse();`, {}],
    ['a file', `if (fs.existsSync('.freeze')) refuse();`, { scene: { files: { '.freeze': expect.any(String) } } }],
    [
      'a file in HOME',
      `if (fs.existsSync(process.env.HOME + '/.freeze')) refuse();`,
      { scene: { files: { '@HOME@/.freeze': expect.any(String) } } },
    ],
    ['a folder', `if (fs.existsSync('locks') && fs.readdirSync('.').length >= 0) refuse();`, {}],
    [
      "a file's text",
      `if (fs.existsSync('plan.md') && /^- \\[ \\]/m.test(fs.readFileSync('plan.md', 'utf8'))) refuse();`,
      { scene: { files: { 'plan.md': expect.stringContaining('- [ ]') } } },
    ],
    [
      'a key of a JSON file',
      `if (fs.existsSync('s.json') && JSON.parse(fs.readFileSync('s.json', 'utf8')).run?.phase === 'review') refuse();`,
      { scene: { files: { 's.json': '{"run":{"phase":"review"}}' } } },
    ],
    [
      'a variable',
      `if (process.env.ZONK_MODE === 'enforce' && command.startsWith('zonk')) refuse();`,
      { scene: { env: { ZONK_MODE: 'enforce' } } },
    ],
    [
      'a branch',
      `if (run('git', 'branch', '--show-current').stdout.startsWith('release/')) refuse();`,
      { scene: { branch: expect.stringMatching(/^release\//) } },
    ],
    [
      'a staged file',
      `if (run('git', 'diff', '--cached', '--name-only').stdout.split('\\n').some((name) => name.endsWith('.zk'))) refuse();`,
      { scene: { staged: expect.any(Object) } },
    ],
    [
      'a linter that fails',
      `if (run('zonklint').status === 1) refuse();`,
      { scene: { programs: { zonklint: { exit: 1 } } } },
    ],
    ['a subagent', `if (event.agent_id) refuse();`, { fields: { agent_id: expect.any(String) } }],
    ['a permission mode', `if (event.permission_mode === 'plan') refuse();`, { fields: { permission_mode: 'plan' } }],
  ])('%s', async ([, body, input]) => {
    expect((await refusalsOf(body))[0]).toMatchObject({ event: 'PreToolUse', ...input });
  });

  test('a path and a content together', async () => {
    const body = `if (given.file_path.includes('/ledger/') && given.file_path.endsWith('.zk') && /melt\\(/.test(given.content)) refuse();`;
    const [{ fields }] = await refusalsOf(body, WRITE);
    expect(fields.tool_input).toEqual({
      file_path: expect.stringMatching(/\/ledger\/.*\.zk$/),
      content: expect.stringContaining('melt('),
    });
  });

  test('a turn of the transcript', async () => {
    const body = `const calls = fs.readFileSync(event.transcript_path, 'utf8').trim().split('\\n').flatMap((line) => JSON.parse(line).message?.content ?? []);
if (calls.some((call) => call.name === 'Edit' && call.input.file_path.endsWith('.zk'))) refuse();`;
    expect((await refusalsOf(body, STOP))[0].transcript.text).toContain('.zk');
  });

  test('earlier calls of its own', async () => {
    const body = `const count = fs.existsSync('/tmp/n') ? Number(fs.readFileSync('/tmp/n', 'utf8')) : 0;
fs.writeFileSync('/tmp/n', String(count + 1));
if (count >= 5) refuse();`;
    const [input] = await refusalsOf(body);
    expect(input.before.length).toBeGreaterThanOrEqual(5);
    expect(input.scene?.files).toBeUndefined();
  });

  test('what another hook leaves', async () => {
    const wired = (name) => [{ hooks: [{ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/${name}` }] }];
    const files = {
      'guard.js': nodeHook(
        `if (fs.existsSync('/tmp/zonk-edits') && fs.readFileSync('/tmp/zonk-edits', 'utf8') === event.session_id) refuse();`,
      ),
      'track.js': nodeHook(`fs.writeFileSync('/tmp/zonk-edits', event.session_id);`),
      '.claude/settings.json': JSON.stringify({ hooks: { Stop: wired('guard.js'), PostToolUse: wired('track.js') } }),
    };
    const { examples } = await searchInMemory({ files });
    expect(examples.find(({ verdict }) => verdict.effect === 'block').input.before).toMatchObject([
      { event: 'PostToolUse' },
    ]);
  });
});

describe('a guard with a table', () => {
  const word = fc.stringMatching(/^[a-z]{5,8}$/);
  const shapes = [(a, b) => `\\b${a}\\s+${b}\\b`, (a, b) => `^${a} .*--${b}`, (a, b) => `${a} (${b}|x${b}) \\d{2,}`];
  const table = fc
    .uniqueArray(fc.tuple(word, word, fc.constantFrom(...shapes)), {
      minLength: 3,
      maxLength: 40,
      selector: ([first]) => first,
    })
    .map((rows) => rows.map(([a, b, shape]) => shape(`q${a}q`, b)));
  const guardOf = (patterns, broken) =>
    nodeHook(`const RULES = [\n${patterns.map((one, index) => `  [/${one}/, ${index === broken}],`).join('\n')}\n];
for (const [pattern, isOdd] of RULES) {
  if (!pattern.test(command)) continue;
  if (isOdd) {
    console.error('BLOCKED: not here');
    process.exit(1);
  }
  refuse();
}`);

  test('has each row reached, in few runs, and its one broken row found wherever it stands', async () => {
    const property = fc.asyncProperty(table, fc.nat(), async (patterns, place) => {
      const { hooks, findings } = await checkInMemory(
        { wire: BASH, script: guardOf(patterns, place % patterns.length) },
        { rules: ['answer/does'] },
      );
      expect(hooks[0].coverage.decisions).toEqual({ reached: patterns.length, total: patterns.length });
      expect(hooks[0].runs).toBeLessThan(40 + 2 * patterns.length);
      expect(findings).toMatchObject([{ severity: 'error', sourceLine: expect.stringContaining('exit(1)') }]);
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  test('names the row that an earlier one hides', async () => {
    const { hooks, findings } = await checkInMemory(
      { wire: BASH, script: guardOf(['zonk', 'blip', 'zonk melt'], 1) },
      { rules: ['guard/unex'] },
    );
    expect(hooks[0].coverage.decisions).toEqual({ reached: 2, total: 3 });
    expect(findings).toMatchObject([{ sourceLine: expect.stringContaining('zonk melt') }]);
  });

  test('gives the same report whichever run ends first', async () => {
    const example = { wire: BASH, script: guardOf(['^rm -rf', '^git push --force', '^zonk melt'], 2) };
    let turn = 0;
    const [one, other] = await Promise.all([
      checkInMemory(example),
      checkInMemory(example, { delay: () => (turn++ * 7) % 3 }),
    ]);
    expect(one.findings.length).toBeGreaterThan(3);
    expect(other).toEqual(one);
  });
});

test('a refusal that nothing reaches is named, with the test in its way', async () => {
  const body = `if (command.startsWith('zonk')) refuse('Not that one.');\nif ([...command].reverse().join('').length === -1) {\n  refuse('Nor this one.');\n}`;
  const { findings } = await checkInMemory({ wire: BASH, script: nodeHook(body) }, { rules: ['guard/unex'] });
  expect(findings).toMatchObject([
    { sourceLine: expect.stringContaining('Nor this'), message: expect.stringContaining('reverse()') },
  ]);
});

test('a hook is not blamed for a crash on a file that the search made up', async () => {
  const body = `if (fs.existsSync('policy.json')) JSON.parse(fs.readFileSync('policy.json', 'utf8')).stages.forEach(String);`;
  const { hooks, findings } = await checkInMemory(
    { wire: BASH, script: nodeHook(body) },
    { rules: ['input/', 'answer/'] },
  );
  expect(hooks).toMatchObject([{ status: 'checked', coverage: { lines: { reached: expect.any(Number) } } }]);
  expect(findings).toEqual([]);
});

test('a hook that decides nothing gets few runs', async () => {
  const { results } = await searchInMemory({ wire: BASH, script: nodeHook(`fs.appendFileSync('log', command);`) });
  expect(results.length).toBeLessThanOrEqual(15);
});

test('a fault that does not show again cold is not reported', async () => {
  const body = `if (command.includes('zonk') && globalThis.__trace) { console.error('BLOCKED: no'); process.exit(1); }`;
  const { hooks, findings } = await checkInMemory({ wire: BASH, script: nodeHook(body) }, { rules: ['answer/does'] });
  expect(hooks[0].coverage.sites).toContainEqual(
    expect.objectContaining({ kind: 'refuses', input: expect.stringContaining('zonk') }),
  );
  expect(findings).toEqual([]);
});
