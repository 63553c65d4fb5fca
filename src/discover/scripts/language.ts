import { basename, extname } from 'node:path';
import type { Language } from '../types.ts';

interface Kind {
  language: Language;
  runner: string[];
}

const BY_EXTENSION = new Map<string, Kind>(
  (
    [
      ['shell', 'bash', '.sh .bash'],
      ['shell', 'zsh', '.zsh'],
      ['python', 'python3', '.py'],
      ['javascript', 'node', '.js .mjs .cjs'],
      ['typescript', 'npx tsx', '.ts .mts .cts'],
      ['other', 'ruby', '.rb'],
      ['other', 'perl', '.pl'],
      ['other', 'php', '.php'],
      ['other', 'lua', '.lua'],
      ['other', 'fish', '.fish'],
      ['other', 'nu', '.nu'],
      ['other', 'pwsh', '.ps1'],
      ['other', 'elixir', '.exs'],
      ['other', 'go run', '.go'],
    ] as const
  ).flatMap(([language, runner, extensions]) =>
    extensions.split(' ').map((extension): [string, Kind] => [extension, { language, runner: runner.split(' ') }]),
  ),
);

const BY_INTERPRETER: [RegExp, Language][] = [
  [/^(ba|da|z|k|a)?sh$/, 'shell'],
  [/^(python[\d.]*|pypy3?|uv|pipx)$/, 'python'],
  [/^(tsx|ts-node|deno|bun)$/, 'typescript'],
  [/^node(js)?$/, 'javascript'],
];

export function hasScriptExtension(path: string): boolean {
  return BY_EXTENSION.has(extname(path));
}

/** The language of a script, and the words that would run it if it could not be started by itself. */
export function kindOf(path: string, source: string, wiredRunner: string[] = []): Kind {
  const named = BY_EXTENSION.get(extname(path));
  const runner = [wiredRunner, shebangOf(source), inlineDependencies(source), named?.runner].find(
    (words) => words?.length,
  );
  if (!runner) return { language: source === '' ? 'other' : 'shell', runner: ['sh'] };
  const programs = runner.map((word) => basename(word));
  const spoken = BY_INTERPRETER.find(([name]) => programs.some((program) => name.test(program)))?.[1];
  return { language: named?.language ?? spoken ?? 'other', runner };
}

/** The interpreter and its options, without `env`. */
export function shebangOf(source: string): string[] {
  const words = /^\uFEFF?#!(.*)/.exec(source)?.[1]?.split(/\s+/).filter(Boolean) ?? [];
  const withoutEnv = words.slice(words[1] === '-S' ? 2 : 1);
  return basename(words[0] ?? '') === 'env' && !withoutEnv[0]?.includes('=') ? withoutEnv : words;
}

function inlineDependencies(source: string): string[] {
  return /^# \/\/\/ script\r?$/m.test(source) ? ['uv', 'run', '--script'] : [];
}
