import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../support/user-error.ts';
import { editFile, runsTheTool } from './edit-file.ts';
import type { Repository, Step } from './types.ts';

const FOLDER = '.github/workflows';

/** How a project's packages are installed, by the first of these files that it has. Its hooks may need them too. */
const INSTALLERS = {
  'package-lock.json': 'npm ci',
  'pnpm-lock.yaml': 'corepack enable && pnpm install --frozen-lockfile',
  'yarn.lock': 'corepack enable && yarn install',
  'bun.lock': 'npm install --global bun && bun install --frozen-lockfile',
  'package.json': 'npm install',
};

export function workflowStep({ root, launcher }: Repository): Step {
  const wired = workflowsOf(root).find((file) => runsTheTool(readFileSync(join(root, file), 'utf8')));
  if (wired) return { kind: 'done', file: wired };
  const install = Object.entries(INSTALLERS).find(([file]) => existsSync(join(root, file)))?.[1];
  return editFile(root, {
    file: `${FOLDER}/hook-selftests.yml`,
    change(text) {
      if (text !== undefined) throw new UserError('It holds another workflow.');
      return workflow(install ? [install, launcher] : [launcher]);
    },
    byHand: `Add a step that runs: ${launcher}`,
  });
}

function workflowsOf(root: string): string[] {
  if (!existsSync(join(root, FOLDER, '/'))) return [];
  return readdirSync(join(root, FOLDER), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.ya?ml$/.test(entry.name))
    .map(({ name }) => `${FOLDER}/${name}`);
}

function workflow(commands: string[]): string {
  return `name: Claude Code hooks

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Allow the sandbox its user namespaces
        run: sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      # Install here any other program that the hooks need, such as uv.
${commands.map((command) => `      - run: ${command}\n`).join('')}`;
}
