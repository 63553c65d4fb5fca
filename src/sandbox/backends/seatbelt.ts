import { isWithin } from '../../support/system/paths.ts';
import type { Plan } from '../messages.ts';
import { reachOf } from './reach.ts';

/** No window server, pasteboard, keychain or Apple events. */
const SERVICES = [
  // To look up a user, read the time zone and log.
  'com.apple.system.opendirectoryd.libinfo',
  'com.apple.system.opendirectoryd.membership',
  'com.apple.system.notification_center',
  'com.apple.system.logger',
  'com.apple.logd',
  'com.apple.bsd.dirhelper',
  // Some releases of uv panic without it.
  'com.apple.SystemConfiguration.configd',
  // For `pgrep`, which counts a hook's processes.
  'com.apple.sysmond',
];

const DEVICES = ['null', 'zero', 'dtracehelper', 'ptmx'];

/** The system's own programs keep these where they please, whatever TMPDIR says. */
const SYSTEM_SCRATCH = [
  // `/usr/bin/git` and `/usr/bin/python3` are shims that remember where the real tools are.
  '(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/[CT]/xcrun_db"))',
  // bash 3.2 puts each here-document, for a moment, in the first temporary folder that it may write.
  '(allow file-write-data (literal "/private/var/tmp"))',
  '(allow file-write* (regex #"^/private/var/tmp/sh-(thd|np)"))',
];

/**
 * The arguments of `sandbox-exec`. In a profile the last rule that matches wins, and what none allows is denied: that
 * covers the network. Paths go in as parameters, so that none needs escaping.
 */
export function seatbeltArguments(plan: Plan): string[] {
  const parameters: string[] = [];
  const under = (path: string): string => `(subpath (param "P${parameters.push(path) - 1}"))`;
  const rules = (action: string, paths: string[]): string[] => paths.map((path) => `(${action} ${under(path)})`);
  const { readable, writable } = reachOf(plan);
  const closed = [plan.userHome, '/Volumes'];
  // A profile's size is limited, so only what a rule has closed is opened again.
  const inside = (folders: string[]): string[] =>
    [...readable, ...writable].filter((path) => folders.some((folder) => isWithin(path, folder)));
  const profile = [
    '(version 1)',
    '(deny default)',
    '(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty)',
    '(allow signal process-info* (target same-sandbox))',
    `(allow mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(' ')})`,
    '(allow file-read*)',
    ...rules('deny file-read-data', closed),
    ...rules('allow file-read-data', inside(closed)),
    ...rules('deny file-read-data', plan.hidden),
    ...rules('allow file-read-data', inside(plan.hidden)),
    ...rules('allow file-write*', writable),
    ...SYSTEM_SCRATCH,
    `(allow file-write-data file-ioctl ${DEVICES.map((name) => `(literal "/dev/${name}")`).join(' ')})`,
    '(allow file-write-data (subpath "/dev/fd"))',
    // Only terminals that were opened in the sandbox have this extension.
    '(allow file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))',
    // tsx talks to itself through a socket in TMPDIR.
    '(allow system-socket (socket-domain AF_UNIX))',
    `(allow network-bind (local unix-socket ${under(plan.folder)}))`,
    `(allow network-outbound (remote unix-socket ${under(plan.folder)}))`,
    ...rules('deny process-exec', Object.keys(plan.covered)),
  ];
  return [...parameters.flatMap((path, index) => ['-D', `P${index}=${path}`]), '-p', profile.join('\n')];
}
