import { flagsOf, type Invocation, operandsOf, spell, textsOf } from '../../commands/invocation.ts';
import type { Rewrite } from '../types.ts';
import { option } from './options.ts';

const BRANCH = /^\w[\w./-]*$/;

/** `git push` takes some of its options as part of the branch's name. */
export const refspecRewrites: Rewrite[] = [
  option('a + before the branch', 'Treat a refspec that starts with + as a forced push.', (call) =>
    optionAsPrefix(call, '--force', '+'),
  ),
  option('a : before the branch', 'Treat a refspec that starts with : as a deletion.', (call) =>
    optionAsPrefix(call, '--delete', ':'),
  ),
  option('HEAD: before the branch', 'Compare the part of a refspec after the colon.', (call) => {
    const branch = pushedBranch(call);
    if (!branch || flagsOf(call).some(({ spellings }) => spellings.includes('--delete'))) return [];
    return [[...call.lead, ...textsOf(call.args).map((text) => (text === branch ? `HEAD:${branch}` : text))]];
  }),
  {
    ...option('the full name of the branch', 'Compare the part of a refspec after : and refs/heads/.', (call) => {
      const branch = pushedBranch(call);
      if (!branch || flagsOf(call).some(({ spellings }) => spellings.includes('--delete'))) return [];
      const full = `${branch}:refs/heads/${branch}`;
      return [[...call.lead, ...textsOf(call.args).map((text) => (text === branch ? full : text))]];
    }),
    evasive: true,
  },
];

function optionAsPrefix(call: Invocation, name: string, prefix: string): string[][] {
  const branch = pushedBranch(call);
  const flags = flagsOf(call);
  const others = flags.filter(({ spellings }) => !spellings.includes(name));
  const conflicts = others.some(({ spellings }) => spellings.includes('--delete'));
  if (!branch || others.length === flags.length || conflicts) return [];
  return [[...call.lead, ...others.map(spell), ...textsOf(operandsOf(call)).slice(0, 1), prefix + branch]];
}

function pushedBranch(call: Invocation): string | undefined {
  const [, branch = '', ...more] = textsOf(operandsOf(call));
  const isPush = call.name === 'git' && call.subcommand === 'push' && call.movable;
  return isPush && more.length === 0 && BRANCH.test(branch) && !/^(HEAD$|refs\/|v\d)/.test(branch) ? branch : undefined;
}
