import { table } from '../support/text/table.ts';
import { type OptionName, optionNamed } from './options.ts';
import type { Command } from './types.ts';

/** Each is a file in `commands/`. The first is what runs when none is named. */
export const COMMANDS = {
  check: 'Self-tests, wiring and a quick fuzz (the default)',
  selftest: 'Only the embedded tests',
  fuzz: 'A deep search for inputs that slip by',
  fire: 'Send one event, and explain what the client would do',
  list: 'Every hook, its wiring and its self-test',
  effects: 'What each hook reads, writes, starts and sends',
  history: 'What the guards would say to your past tool calls',
  replay: 'One finding again',
  accept: "Write today's findings to the baseline",
  mutate: 'Break each hook, and see what its self-test misses',
  pin: 'Write a self-test from what a hook does today',
  new: 'Write a guard or another hook, wired and tested',
  init: 'Wire the tool into pre-commit and CI',
  'after-edit': 'What the Claude Code plugin runs after an edit',
  explain: "A rule's page",
};

export function helpText(name: string, { usage, about, example, options }: Command): string {
  const isDefault = name === 'check';
  const sections = [
    `Usage: hook-selftests ${isDefault ? '[COMMAND]' : name} ${usage}`.trimEnd(),
    about,
    isDefault && `Commands:\n${table(Object.entries(COMMANDS))}`,
    `Options:\n${table([...options.map(optionRow), ['--help', 'Show this'], ...(isDefault ? [['--version', 'Show the version']] : [])])}`,
    `Example:\n  ${example}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function optionRow(name: OptionName): string[] {
  const { flag, takes = '', help } = optionNamed(name);
  if (takes.includes('|')) return [`--${flag} WORD`, `${help}: ${takes.replaceAll('|', ', ')}`];
  return [`--${flag}${takes.startsWith('[') ? '' : ' '}${takes}`.trimEnd(), help];
}
