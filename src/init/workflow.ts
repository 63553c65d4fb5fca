import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { stringify } from 'yaml';
import { quote } from '../support/shell/quote.ts';
import { isWithin } from '../support/system/paths.ts';
import { withLineEndsOf } from '../support/text/line-ends.ts';
import { UserError } from '../support/user-error.ts';
import { foldersUpTo } from './dependency.ts';
import { editFile, runsTheTool } from './edit-file.ts';
import { throughYarn } from './gate.ts';
import type { Plan, Repository, Step } from './types.ts';

const FOLDER = '.github/workflows';
const FILE = `${FOLDER}/hook-selftests.yml`;
const NAME_A_SOURCE =
  'Add it to devDependencies, or run `hook-selftests init --from SOURCE` with a git URL or a tarball.';

/** The step of release 0.1.0 that fetched the tool by name, as it was written or once it can no longer download. */
const STEP_WITHOUT_SOURCE = /^ {6}- run: npx (?:--yes|--no --) hook-selftests(?=\r?$)/m;

/** How a project's packages are installed, by the first of these files that it has. Its hooks may need them too. */
const INSTALLERS = {
  'package-lock.json': 'npm ci',
  'pnpm-lock.yaml': 'corepack enable && pnpm install --frozen-lockfile',
  'yarn.lock': 'corepack enable && yarn install',
  'bun.lock': 'npm install --global bun && bun install --frozen-lockfile',
};

export function planWorkflow(repository: Repository, source?: string): Plan {
  const { root } = repository;
  const commands = source === undefined ? fromDependency(repository) : fromSource(root, source);
  const read = (file: string): string => readFileSync(join(root, file), 'utf8');
  const wired = workflowsOf(root).filter((file) => runsTheTool(read(file)));
  const edit = (file: string, change: (text: string | undefined) => string): Step =>
    editFile(root, { file, change, byHand: 'Add a step that installs hook-selftests, and one that runs it.' });

  if (wired.length > 0) {
    const repair = (text = ''): string =>
      source === undefined || !commands
        ? text
        : text.replace(STEP_WITHOUT_SOURCE, () => withLineEndsOf(text, stepsOf(commands)));
    const unsourced = commands ? [] : wired.filter((file) => !runsTheTool(read(file).replace(STEP_WITHOUT_SOURCE, '')));
    return {
      steps: wired.map((file) => edit(file, repair)),
      notes: unsourced.map((file) => `${file} has nowhere to get hook-selftests from, and will fail. ${NAME_A_SOURCE}`),
    };
  }
  if (!commands) {
    return {
      steps: [],
      notes: [`No workflow is written, since CI has nowhere to get hook-selftests from. ${NAME_A_SOURCE}`],
    };
  }
  const write = (text: string | undefined): string => {
    if (text !== undefined) throw new UserError('It holds another workflow.');
    return workflow([...installPackages(repository), ...commands]);
  };
  return { steps: [edit(FILE, write)], notes: [] };
}

function fromDependency({ root, dependency }: Repository): string[] | undefined {
  if (!dependency || isOnThisMachineOnly(dependency.source, join(root, dependency.folder), root)) return undefined;
  return [dependency.bin ? quote(`./${dependency.bin}/hook-selftests`) : throughYarn(dependency)];
}

function fromSource(root: string, source: string): string[] {
  const isPath = !source.includes(':') && existsSync(resolve(root, source));
  if (!isPath && !/^(@[\w.-]+\/|[a-z+]+:|git@)/.test(source)) {
    throw new UserError('--from needs a git URL, the URL of a tarball, or its path from the top of the repository.');
  }
  if (/^npm:hook-selftests/.test(source) || isOnThisMachineOnly(isPath ? `file:${source}` : source, root, root)) {
    throw new UserError(`CI cannot install from ${source}. Give a URL, or a tarball that is in the repository.`);
  }
  // To npm, `a/b` is a repository on GitHub.
  const spec = isPath ? `./${relative(root, resolve(root, source))}` : source;
  return [`npm install --global ${quote(spec)}`, 'hook-selftests'];
}

function isOnThisMachineOnly(source: string, from: string, root: string): boolean {
  const path = /^(?:(?:git\+)?file:|link:|portal:|(?=[.~/]))(.+)/.exec(source)?.[1];
  return path !== undefined && (path.startsWith('~/') || !isWithin(resolve(from, path), root));
}

function installPackages({ root, dependency }: Repository): string[] {
  const start = dependency?.folder ?? '.';
  const inFolder = (folder: string, command: string): string[] => [
    folder === '.' ? command : `cd ${quote(`./${folder}`)} && ${command}`,
  ];
  for (const folder of foldersUpTo(root, start)) {
    const installer = Object.entries(INSTALLERS).find(([file]) => existsSync(join(root, folder, file)));
    if (installer) return inFolder(folder, installer[1]);
  }
  return existsSync(join(root, start, 'package.json')) ? inFolder(start, 'npm install') : [];
}

function workflowsOf(root: string): string[] {
  if (!existsSync(join(root, FOLDER, '/'))) return [];
  return readdirSync(join(root, FOLDER), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.ya?ml$/.test(entry.name))
    .map(({ name }) => `${FOLDER}/${name}`);
}

function stepsOf(commands: string[]): string {
  const steps = commands.map((command) => {
    // The runner would evaluate it, whatever quotes are around it.
    if (command.includes('${{')) throw new UserError('A workflow cannot hold a path or URL with "${{" in it.');
    return { run: command };
  });
  return stringify(steps, { lineWidth: 0 }).trimEnd().replace(/^/gm, '      ');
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
      # Install here any other program that the hooks need, such as uv.
${stepsOf(commands)}
`;
}
