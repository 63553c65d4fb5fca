import { homedir } from 'node:os';
import { basename, relative, resolve } from 'node:path';
import { quote } from '../support/shell/quote.ts';
import { isSoundShell } from '../support/shell/syntax.ts';
import { isWithin } from '../support/system/paths.ts';
import { isFile } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { rowsFor } from './guard-policy.ts';

export const POLICY_OPTIONS = ['refuse', 'protect', 'run', 'file'] as const;

export type Policy = Record<(typeof POLICY_OPTIONS)[number], string[]>;

export interface Folders {
  root: string;
  cwd: string;
}

/** What a new hook is made of. Its script is the template of the kind's name. */
export interface Recipe {
  event: string;
  matcher?: string;
  /** More keys for its handler. */
  handler?: object;
  /** The rows of each table in the template. */
  tables: Record<string, unknown[]>;
}

interface Kind {
  /** It needs at least one of these, and takes no other. */
  options: (keyof Policy)[];
  recipe(policy: Policy, folders: Folders): Recipe;
}

const WEB_FILES = '*.js *.jsx *.mjs *.cjs *.ts *.tsx *.css *.json';

/** A formatter fails on, or spoils, a file of another language. */
const FILES_OF_FORMATTER: Record<string, string> = {
  ruff: '*.py *.pyi',
  black: '*.py *.pyi',
  gofmt: '*.go',
  rustfmt: '*.rs',
  shfmt: '*.sh *.bash',
  biome: WEB_FILES,
  prettier: `${WEB_FILES} *.html *.md *.yml *.yaml`,
  eslint: '*.js *.jsx *.mjs *.cjs *.ts *.tsx',
};

export const KINDS: Record<string, Kind> = {
  guard: {
    options: ['refuse', 'protect'],
    recipe({ refuse, protect }, folders) {
      const paths = protect.map((path) => protectedPath(path, folders));
      return {
        event: 'PreToolUse',
        matcher: paths.length > 0 ? '*' : 'Bash',
        // Without Python, or past its time, the guard would let everything through.
        handler: { onFailure: 'block' },
        tables: { REFUSE: refuse.flatMap(rowsFor), PROTECT: paths, CASES: guardCases(refuse, paths) },
      };
    },
  },
  stop: {
    options: ['run'],
    recipe: ({ run }) => ({ event: 'Stop', tables: { CHECKS: run.map(shellCommand) } }),
  },
  formatter: {
    options: ['run'],
    recipe: ({ run }) => ({
      event: 'PostToolUse',
      matcher: 'Edit|Write',
      tables: { FORMATTERS: run.map(shellCommand).map((command) => [filesOfFormatter(command), command]) },
    }),
  },
  context: {
    options: ['file'],
    recipe: ({ file }, folders) => ({
      event: 'SessionStart',
      tables: { FILES: file.map((path) => projectFile(path, folders)) },
    }),
  },
};

function guardCases(commands: string[], patterns: string[]): unknown[] {
  const bash = (exitCode: number, command: string): unknown => [exitCode, 'Bash', { command }];
  const mayMention = !commands.some((command) => /^echo\b/.test(command));
  return [
    ...commands.flatMap((command) => [bash(2, command), ...(mayMention ? [bash(0, `echo ${quote(command)}`)] : [])]),
    ...patterns
      .map((pattern) => pattern.replace(/[*?]/g, 'x').replace(/\[(.).*?\]/g, '$1'))
      .flatMap((path) => [
        [2, 'Read', { file_path: path }],
        [2, 'Grep', { pattern: '.', path }],
        bash(2, `cat ${path.startsWith('~/') ? `~/${quote(path.slice(2))}` : quote(path)}`),
      ]),
  ];
}

/** A bare name stays one. A path is written so that it holds in a teammate's clone. */
function protectedPath(path: string, { root, cwd }: Folders): string {
  const absolute = resolve(cwd, path);
  if (path === '' || absolute === root)
    throw new UserError('--protect takes a file or a folder, not the whole project.');
  if (path.startsWith('~/') || /^(?!\.\.?\/?$)[^/]+\/?$/.test(path)) return path;
  if (isWithin(absolute, root)) return `./${relative(root, absolute)}`;
  return isWithin(absolute, homedir()) ? `~/${relative(homedir(), absolute)}` : absolute;
}

function projectFile(path: string, { root, cwd }: Folders): string {
  const absolute = resolve(cwd, path);
  if (!isWithin(absolute, root) || !isFile(absolute)) throw new UserError(`--file: ${path} is no file of the project.`);
  return relative(root, absolute);
}

function shellCommand(command: string): string {
  if (command.trim() === '' || !isSoundShell(command))
    throw new UserError(`--run takes a shell command, not: ${command}`);
  return command.trim();
}

function filesOfFormatter(command: string): string {
  const program = command
    .split(/\s+/)
    .map((word) => basename(word))
    .find((name) => Object.hasOwn(FILES_OF_FORMATTER, name));
  return FILES_OF_FORMATTER[program ?? ''] ?? '*';
}
