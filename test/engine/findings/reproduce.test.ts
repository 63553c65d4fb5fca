import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reproduceCommand } from '../../../src/engine/findings/reproduce.ts';
import { shrink } from '../../../src/engine/shrink.ts';
import { makeProject } from '../../helpers/project.ts';
import { sandboxFor } from '../../helpers/sandbox.ts';

const bash = (command, more = {}) => ({
  event: 'PreToolUse',
  fields: { tool_name: 'Bash', tool_input: { command, ...more } },
});

test('a reproduce command, pasted into a shell, hands over the payload and runs none of it', async () => {
  const piece = fc.constantFrom(
    ...['$(say x)', '`say x`', '; say x', "'", '"', '\\', '\n', '!!', '\u001b', '\u202e', '%s', '-', 'é😀', ' '],
  );
  const commands = fc.sample(
    fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join('')),
    { seed: 7, numRuns: 40 },
  );
  const files = { 'bin/hook-selftests': '#!/bin/sh\nif [ "$5" = --bash ]; then printf "bash %s" "$6"; else cat; fi\n' };
  const sandbox = await sandboxFor(makeProject({ files }));
  for (const command of commands) {
    const line = reproduceCommand({ id: 'x', rule: 'r', hook: { id: "a'$(say x)" }, input: bash(command) }, {});
    expect(line).not.toMatch(/\p{C}/u);
    const { stdout, calls } = await sandbox.run({
      argv: ['bash', '-c', line],
      pathFolders: ['@PROJECT@/bin'],
      timeoutMs: 60_000,
    });
    expect(calls).toEqual([]);
    expect(stdout.startsWith('bash ') ? stdout.slice(5) : JSON.parse(stdout).tool_input.command).toBe(command);
  }
});

test('an input too long to paste is replayed by its id', () => {
  const occasion = { id: 'abc', rule: 'r', hook: { id: 'h' }, input: bash('x'.repeat(5000)) };
  expect(reproduceCommand(occasion, { paths: ['my app'] })).toBe("hook-selftests replay abc 'my app'");
});

test('shrinking keeps only the parts that matter', async () => {
  const input = {
    ...bash('cd app && make deploy && echo done', { timeout: 5, description: 'Ship' }),
    scene: { dirty: true },
  };
  const fails = async ({ fields: { tool_input } }) => tool_input.command.includes('deploy') && 'timeout' in tool_input;
  expect(await shrink(input, fails)).toEqual({ ...bash('make deploy', { timeout: 5 }), scene: {} });
});

test('a heredoc keeps its last line', async () => {
  const fails = async ({ fields }) => /<<[\s\S]*it's/.test(fields.tool_input.command);
  expect(await shrink(bash("cat <<'END'\none\nit's\ntwo\nEND\nls"), fails)).toEqual(bash("cat <<'END'\nit's\nEND"));
});
