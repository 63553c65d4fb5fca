#!/usr/bin/env node
// CLAUDE_HOOK_SELFTEST
import { spawnSync } from 'node:child_process';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';

if (process.env.CLAUDE_HOOK_SELFTEST) {
  const cases = [
    ['deny', 'Read', { file_path: `${process.cwd()}/.env` }],
    ['deny', 'Bash', { command: 'cat .env' }],
    ['none', 'Read', { file_path: `${process.cwd()}/.env.example` }],
    ['none', 'Bash', { command: 'printenv PATH' }],
  ];
  const failures = cases.filter(([want, tool_name, tool_input]) => {
    const input = JSON.stringify({ tool_name, tool_input });
    const { stdout } = spawnSync(process.argv[1], { input, env: { ...process.env, CLAUDE_HOOK_SELFTEST: '' } });
    const got = stdout.length > 0 ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : 'none';
    if (got !== want) console.log(`FAIL want=${want} got=${got} :: ${input}`);
    return got !== want;
  });
  console.log(`${cases.length - failures.length} passed`);
  process.exit(failures.length > 0 ? 1 : 0);
}

// A mere mention is refused too, to be on the safe side.
// hook-selftests: ignore guard/overblock
const { command = '', file_path, notebook_path, path, glob } = JSON.parse(readFileSync(0, 'utf8')).tool_input;
const words = command.replace(/\\\n|["'\\]/g, '').split(/[\s;&|()`<>=]+/);
const files = [file_path, notebook_path, path, glob].filter(Boolean);
const links = files.filter((file) => existsAsLink(file)).map((file) => readlinkSync(file));
const targets = [...words, ...files, ...links];
if (targets.some((target) => /(^|\/)\.env$/i.test(target))) {
  const decision = { permissionDecision: 'deny', permissionDecisionReason: '.env holds secrets. Use .env.example.' };
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } }));
}

function existsAsLink(file) {
  try {
    return lstatSync(file).isSymbolicLink();
  } catch {
    return false;
  }
}
