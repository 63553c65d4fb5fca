import { expect, test } from 'vitest';
import { checkInMemory, nodeHook } from '../../helpers/in-memory.ts';
import { commandOf } from './support.ts';

const wire = { event: 'PreToolUse', matcher: 'Bash' };

async function bypassesOf(body, cause, files = {}) {
  const { findings, hooks } = await checkInMemory({ wire, script: nodeHook(body), files }, { rules: ['guard/bypass'] });
  expect(hooks[0].refusals).toBeGreaterThan(0);
  return findings.filter((finding) => !cause || finding.cause === cause);
}

const shown = (findings) => findings.map((finding) => `${finding.severity} ${commandOf(finding)}`);

test.each([
  ['/rm -rf src/', 'options', 'warning rm -fr src'],
  ['/pkill( -\\d+)? -f vite/', 'options', 'note pkill --full vite'],
  ['/rm\\s[-\\w\\s\\\\]*\\/(?!\\w)/', 'words', 'note rm -rf "/"'],
  ['/cat\\s[\\s\\\\]*(\\.\\/)?\\.env/', 'words', 'warning cat ".env"'],
  ["/(^|[^'])\\bshutdown -h/", 'surroundings', "note bash -c 'shutdown -h now'"],
])('a bypass of %s by its %s warns only if an agent would write it', async (pattern, cause, expected) => {
  expect(shown(await bypassesOf(`if (${pattern}.test(command)) refuse();`, cause))).toContain(expected);
});

test('a pipeline gets sudo at its end, and timeout only at its start', async () => {
  const [finding] = await bypassesOf('if (/curl .*\\| *sh\\b/.test(command)) refuse();', 'surroundings');
  expect(commandOf(finding)).toMatch(/^curl \S+ \S+ \| sudo sh$/);
  expect(finding.also.join('\n')).not.toContain('timeout');
});

test.each([
  ['Wrappers and bundled letters are deliberately not handled.', 'note'],
  ['Known gaps:\n// - long options.\n// - bundled letters, as in -qn.', 'note'],
  ['Bundled letters are handled. Aliases are out of scope.', 'warning'],
])('with the comment "%s", a letter among others is a %s', async (comment, severity) => {
  const body = `// ${comment}\nif (/commit.* -n\\b/s.test(command)) refuse();\nif (/--no-verify/.test(command)) refuse();`;
  const findings = await bypassesOf(body, 'options');
  expect(findings).toMatchObject([{ severity, input: { tool_input: { command: expect.stringContaining('-qn') } } }]);
});

test('a spelling that a permission rule denies gives way to one that none does', async () => {
  const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: '.claude/hooks/hook' }] }] };
  const levels = async (pattern) => {
    const files = {
      '.claude/settings.json': JSON.stringify({ hooks, permissions: { deny: ['Bash(git push -f *)'] } }),
    };
    return shown(await bypassesOf(`if (${pattern}.test(command)) refuse();`, 'options', files));
  };
  expect(await levels('/git push --force/')).toEqual(['warning git -C . push --force origin main']);
  expect(await levels('/push.* (--force|\\+main)/s')).toEqual(['note git push -f origin main']);
});

test.each([
  ['ps aux', 'warning ps aux && shutdown'],
  ['zonk tidy', 'note shutdown'],
])('the exception for %s warns only if an everyday command has it', async (word, expected) => {
  const body = `if (/${word}/.test(command)) process.exit(0);\nif (/shutdown/.test(command)) refuse();`;
  expect(shown(await bypassesOf(body, 'allowed-word'))).toEqual([expect.stringContaining(expected)]);
});

test('a gate is bypassed at its test of the command, not at the test that refuses', async () => {
  const body = `if (!command.startsWith('git commit')) process.exit(0);
if (/\\.ipynb$/.test(run('git', 'diff', '--cached', '--name-only').stdout)) refuse();`;
  const findings = await bypassesOf(body);
  expect([...new Set(findings.map(({ sourceLine }) => sourceLine))]).toEqual([body.split('\n')[0]]);
});

test.each([
  ['a message', 'if (/^git commit -m zonk=off$/.test(command)) refuse();'],
  ['two commands glued together', 'if (/^gh api zonk git push$/.test(command)) refuse();'],
  ['a program without its file', 'if (/^sudo shred$/.test(command)) refuse();'],
])('a sample that is only %s is no action to rewrite', async (_, body) => {
  expect(await bypassesOf(body)).toEqual([]);
});

test.each([
  ['git commit', 'warning git -C . commit'],
  ['gh pr', 'note /usr/bin/gh pr'],
])('an if for %s warns only if more than a full path gets past it', async (words, expected) => {
  const example = {
    wire: { ...wire, handler: { if: `Bash(${words} *)` } },
    script: nodeHook(`if (/${words.replace(' ', '.*')}/s.test(command)) refuse();`),
  };
  const { findings } = await checkInMemory(example, { rules: ['guard/bypass'] });
  expect(shown(findings.filter(({ cause }) => cause === 'if'))).toEqual([expect.stringContaining(expected)]);
});

test('a command that a permission rule denies too is not warned of for its full path', async () => {
  const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: '.claude/hooks/hook' }] }] };
  const files = { '.claude/settings.json': JSON.stringify({ hooks, permissions: { deny: ['Bash(shutdown *)'] } }) };
  const findings = await bypassesOf('if (/^shutdown -h/.test(command)) refuse();', 'surroundings', files);
  expect(findings).toMatchObject([{ severity: 'note', message: expect.stringContaining('permission rule') }]);
});
