import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { BIN, makeProject, scratchFolder, writeFiles } from './project.ts';

const hookThatPrints = (answer) => `#!/bin/sh\ncat >/dev/null\necho '${answer}'\n`;

export const SOUND = { '.claude/hooks/hook': hookThatPrints('{}') };
export const BROKEN = { '.claude/hooks/hook': hookThatPrints('{"decision": "block",}') };

/** A committed project with one sound hook, which depends on this package. */
export function dependentProject(files = {}) {
  const manifest = { 'package.json': '{"devDependencies": {"hook-selftests": "*"}}', '.gitignore': 'node_modules\n' };
  const root = makeProject({ wire: { event: 'UserPromptSubmit' }, files: { ...SOUND, ...manifest, ...files } });
  install(root);
  return root;
}

export function install(root) {
  mkdirSync(join(root, 'node_modules/.bin'), { recursive: true });
  symlinkSync(BIN, join(root, 'node_modules/.bin/hook-selftests'));
}

/** Someone at a shell, with a home folder of their own, and npm kept off the network. */
export function developer(...pathFolders) {
  const HOME = scratchFolder();
  writeFiles(HOME, { '.gitconfig': '[user]\nname = test\nemail = test@example.invalid\n' });
  const env = { HOME, PATH: [...pathFolders, process.env.PATH].join(delimiter), npm_config_offline: 'true' };
  const run = (cwd, program, ...args) => execa(program, args, { cwd, env, extendEnv: false, reject: false, all: true });
  const commit = async (cwd, files, ...flags) => {
    writeFiles(cwd, files);
    await run(cwd, 'git', 'add', '-A');
    return run(cwd, 'git', 'commit', '-m', 'Change', ...flags);
  };
  return { run, commit };
}
