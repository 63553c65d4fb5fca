import { packageFile } from '../../package-files.ts';
import type { Plan } from '../messages.ts';

/** Enough to look up a user, read the time zone and log. No window server, pasteboard, keychain or Apple events. */
const SERVICES = [
  'com.apple.system.opendirectoryd.libinfo',
  'com.apple.system.opendirectoryd.membership',
  'com.apple.system.notification_center',
  'com.apple.system.logger',
  'com.apple.logd',
  'com.apple.bsd.dirhelper',
];

/**
 * The arguments of `sandbox-exec`. In a profile the last rule that matches wins, and what none allows is denied: that
 * covers the network and Unix sockets. Paths go in as parameters, so that none needs escaping.
 */
export function seatbeltArguments(plan: Plan): string[] {
  const parameters: string[] = [];
  const under = (...paths: string[]): string =>
    paths.map((path) => `(subpath (param "P${parameters.push(path) - 1}"))`).join(' ');
  const writable = [plan.folder, ...plan.shown.filter(({ access }) => access === 'write').map(({ source }) => source)];
  const readable = [plan.tree, plan.layers, packageFile('dist'), ...plan.shown.map(({ source }) => source)];
  const profile = [
    '(version 1)',
    '(deny default)',
    '(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty)',
    '(allow signal process-info* (target same-sandbox))',
    `(allow mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(' ')})`,
    '(allow file-read*)',
    `(deny file-read-data ${under(plan.userHome)})`,
    `(allow file-read-data ${under(...readable, ...writable)})`,
    `(allow file-write* ${under(...writable)})`,
    '(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper"))',
    '(allow file-write-data (subpath "/dev/fd"))',
    ...Object.keys(plan.covered).map((program) => `(deny process-exec ${under(program)})`),
  ];
  return [...parameters.flatMap((path, index) => ['-D', `P${index}=${path}`]), '-p', profile.join('\n')];
}
