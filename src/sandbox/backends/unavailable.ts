import { existsSync, readFileSync } from 'node:fs';
import { UserError } from '../../support/user-error.ts';

const LANDLOCK_NEEDS = 'The landlock back end needs perl, and Linux 6.2 or later with Landlock on.';

/** No back end proved itself. The message has each one's cause, and the cure. */
export class SandboxUnavailable extends UserError {
  constructor(causes: string[]) {
    const lastResort = 'On a machine that is thrown away anyway, --no-sandbox runs hooks on a copy of the project.';
    super(
      ['No sandbox works here, so no hook was run.', ...causes.map((cause) => `  ${cause}`), cure(), lastResort].join(
        '\n',
      ),
    );
  }
}

function cure(): string {
  if (process.platform === 'darwin') return 'sandbox-exec cannot start inside another sandbox: use a plain terminal.';
  if (process.platform !== 'linux') return 'It needs Linux, macOS or WSL 2.';
  if (existsSync('/.dockerenv') || existsSync('/run/.containerenv')) {
    const options = ['seccomp', 'apparmor', 'systempaths'].map((name) => `--security-opt ${name}=unconfined`);
    return `${LANDLOCK_NEEDS} Or allow user namespaces: start this container with ${options.join(' ')}.`;
  }
  const restriction = [
    { name: 'kernel.apparmor_restrict_unprivileged_userns', closed: '1', open: '0' },
    { name: 'kernel.unprivileged_userns_clone', closed: '0', open: '1' },
    { name: 'user.max_user_namespaces', closed: '0', open: '15000' },
  ].find(({ name, closed }) => setting(name) === closed);
  return restriction
    ? `${LANDLOCK_NEEDS} Or allow user namespaces: sudo sysctl -w ${restriction.name}=${restriction.open}`
    : `${LANDLOCK_NEEDS} The other needs user namespaces, Linux 5.11 and util-linux 2.35.`;
}

function setting(name: string): string | undefined {
  const path = `/proc/sys/${name.replace('.', '/')}`;
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}
