import { expect } from 'vitest';
import { check } from '../../src/api/check.ts';
import { RULES } from '../../src/rules/index.ts';
import { checkInMemory } from '../helpers/in-memory.ts';
import { makeProject } from '../helpers/project.ts';

/** Checks an example with one family of rules alone, which takes a fraction of the runs of all. */
export async function findingsOf(example, family, options = {}) {
  const rules = RULES.filter(({ id }) => id.startsWith(family)).map(({ id }) => id);
  return onceRun(await check({ cwd: makeProject(example), rules, ...options }));
}

/** The same, as `severity rule` lines. */
export async function verdictsOf(example, family, options = {}) {
  return (await findingsOf(example, family, options)).map(({ severity, rule }) => `${severity} ${rule}`);
}

/** As `severity cause` lines. With `inMemory`, for a Node hook, no process is started. */
export async function causesOf(example, rule, { inMemory = false, ...options } = {}) {
  const findings = inMemory
    ? onceRun(await checkInMemory(example, { rules: [rule], ...options }))
    : await findingsOf(example, rule, options);
  return findings.map(({ severity, cause }) => `${severity} ${cause}`);
}

/** A shell hook that does `body` when its input holds the word `launch-codes`. */
export function onWord(body, shell = 'sh') {
  return `#!/usr/bin/env ${shell}\ninput=$(cat)\ncase $input in *'launch-codes'*) ;; *) exit 0 ;; esac\n${body}\n`;
}

export const bash = (body) => `#!/usr/bin/env bash\n${body}\n`;
export const python = (body) =>
  `#!/usr/bin/env python3\nimport json, os, subprocess, sys\nevent = json.load(sys.stdin)\n${body}\n`;

/** No finding means nothing if the hook never ran. */
function onceRun({ hooks, findings }) {
  if (findings.length === 0)
    expect(hooks.filter(({ runs, selftest }) => runs === 0 && selftest !== 'passed')).toEqual([]);
  return findings;
}
