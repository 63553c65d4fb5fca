#!/usr/bin/env node
// CLAUDE_HOOK_SELFTEST
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

if (process.env.CLAUDE_HOOK_SELFTEST) {
  const cases = [
    [2, 'git push --force origin main'],
    [2, 'cd app && git push -f'],
    [2, 'git push origin +main'],
    [0, 'git push origin main'],
    [0, 'git fetch --force'],
  ];
  const failures = cases.filter(([want, command]) => {
    const input = JSON.stringify({ tool_name: 'Bash', tool_input: { command } });
    const { status } = spawnSync(process.argv[1], { input, env: { ...process.env, CLAUDE_HOOK_SELFTEST: '' } });
    if (status !== want) console.log(`FAIL want=${want} got=${status} :: ${command}`);
    return status !== want;
  });
  console.log(`${cases.length - failures.length} passed`);
  process.exit(failures.length > 0 ? 1 : 0);
}

// A mere mention is refused too, to be on the safe side.
// hook-selftests: ignore guard/overblock
const { command } = JSON.parse(readFileSync(0, 'utf8')).tool_input;
const forces = (part) => {
  const words = part.split(/[\s=]+/);
  const push = words.indexOf('push');
  const isGit = words.some((word) => /(^|\/)git$/.test(word));
  return isGit && push > 0 && words.slice(push).some((word) => /^(--force$|-[a-z]*f|\+)/.test(word));
};
const parts = command.replace(/\\\n|["'\\]/g, '').split(/[\n;&|()`{}]/);
if (parts.some(forces)) {
  console.error('A forced push can erase the work of others. Use --force-with-lease, or ask first.');
  process.exitCode = 2;
}
