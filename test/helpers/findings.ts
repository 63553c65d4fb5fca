import { check } from '../../src/api/check.ts';
import { RULES } from '../../src/rules/index.ts';
import { makeProject } from './project.ts';

/** Checks an example with one family of rules alone, which takes a fraction of the runs of all. */
export async function findingsOf(example, family, options = {}) {
  const rules = RULES.filter(({ id }) => id.startsWith(family)).map(({ id }) => id);
  const { findings } = await check({ cwd: makeProject(example), rules, ...options });
  return findings;
}

/** The same, as `severity rule` lines. */
export async function verdictsOf(example, family, options = {}) {
  return (await findingsOf(example, family, options)).map(({ severity, rule }) => `${severity} ${rule}`);
}

/** A shell hook that does `body` when its input holds the word `launch-codes`. */
export function onWord(body, shell = 'sh') {
  return `#!/usr/bin/env ${shell}\ninput=$(cat)\ncase $input in *'launch-codes'*) ;; *) exit 0 ;; esac\n${body}\n`;
}
