import { packageFile } from '../../package-files.ts';
import { isWithin } from '../../support/system/paths.ts';
import { pathsIn } from '../../support/system/read.ts';
import { LIMITS } from '../limits.ts';
import type { Plan } from '../messages.ts';
import { SYSTEM_FOLDERS } from '../plan/toolchains.ts';
import { reachOf } from './reach.ts';

/** Landlock itself closes the memory, variables and open files of other processes in `/proc`. */
const KERNEL_FACTS = ['/proc', '/sys/devices/system/cpu', '/sys/fs/cgroup', '/sys/kernel/mm'];
/** No `/dev/pts`: the user's own terminals are there. */
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'].map((name) => `/dev/${name}`);

/** What goes in front of a command to confine it with Landlock and seccomp. */
export function landlockCommand(plan: Plan): string[] {
  const { readable, writable } = reachOf(plan);
  const oldAbi = process.env.HOOK_SELFTESTS_LANDLOCK_ABI;
  return [
    ...['perl', packageFile('dist/programs/landlock.pl'), '--arch', process.arch, '--tasks', String(LIMITS.tasks)],
    ...(oldAbi ? ['--abi', oldAbi] : []),
    ...[...SYSTEM_FOLDERS, ...KERNEL_FACTS, ...readable].flatMap((path) => readRules(path, plan.hidden)),
    ...[...DEVICES, ...writable].flatMap((path) => ['--write', path]),
    '--',
  ];
}

/** Landlock can only allow, so a folder with something hidden in it is allowed entry by entry. */
function readRules(path: string, hidden: string[]): string[] {
  if (hidden.includes(path)) return [];
  if (!hidden.some((one) => isWithin(one, path))) return ['--read', path];
  return ['--list', path, ...pathsIn(path).flatMap((entry) => readRules(entry, hidden))];
}
