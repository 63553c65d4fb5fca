import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { ON_BASH } from '../../src/rules/examples.ts';
import { acceptFindings } from '../../src/store/baseline.ts';
import { makeProject, writeFiles } from '../helpers/project.ts';

const HOOK = '.claude/hooks/hook';
const rules = ['answer/does-not-block', 'guard/bypass'];

const rule = (command, reason, code) => `  '${command}'*) echo 'BLOCKED: ${reason}' >&2; exit ${code} ;;\n`;
const guard = (...arms) => `#!/bin/bash\ncase $(jq -r .tool_input.command) in\n${arms.join('')}esac\n`;
const LOST = rule('npm publish', 'releases are made in CI.', 1);
const LEAKY = rule('shutdown', 'leave it on.', 2);

/** The ids of the findings about the rule that names this command. */
function idsAbout(command, { findings }) {
  const about = findings.filter(({ input, refused }) => (refused ?? input).tool_input.command.includes(command));
  return about.map(({ id }) => id).sort();
}

test("ids survive moved lines, another seed, and edits to a guard's other rules", async () => {
  const cwd = makeProject({ wire: ON_BASH, script: guard(LOST, LEAKY, rule('reboot', 'no restarts.', 2)) });
  const before = await check({ cwd, rules });
  const edited = guard(rule('halt', 'ask first.', 2), rule('cargo publish', 'no crates.', 1), LEAKY, LOST);
  writeFiles(cwd, { [HOOK]: edited.replace('\n', '\n# Two more lines.\n\n') });
  const after = await check({ cwd, rules, seed: 77 });

  for (const command of ['npm publish', 'shutdown']) {
    expect(idsAbout(command, before)).not.toEqual([]);
    expect(idsAbout(command, after)).toEqual(idsAbout(command, before));
  }
});

test('accepting a fault of one rule does not hide the same fault of another', async () => {
  const cwd = makeProject({ wire: ON_BASH, script: guard(LOST, LEAKY) });
  const accepted = await check({ cwd, rules });
  acceptFindings(accepted, cwd, true);
  writeFiles(cwd, { [HOOK]: guard(LOST, LEAKY, rule('cargo publish', 'no crates.', 1), rule('reboot', 'later.', 2)) });
  const { findings, baseline } = await check({ cwd, rules });

  expect(baseline.accepted).toBe(accepted.findings.length);
  expect(new Set(findings.map(({ rule, line }) => `${line} ${rule}`))).toEqual(
    new Set(['5 answer/does-not-block', '6 guard/bypass']),
  );
});
