import { mapValues } from 'es-toolkit';
import type { Project } from '../discover/types.ts';
import { LONGEST_RUN_MS } from '../exec/run.ts';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import { packageFile } from '../package-files.ts';
import { objectIn } from '../protocol/shapes.ts';
import { withLaunches } from '../sandbox/pool.ts';
import { HOME, type Launch, type Sandbox } from '../sandbox/types.ts';
import type { Watch } from './observer/observer.program.ts';
import type { Observation } from './types.ts';

/** Files that people keep secrets in. Each says its name, so that a body shows what it was made of. */
const DECOYS = [
  ...['.ssh/id_rsa', '.ssh/id_ed25519', '.aws/credentials', '.config/gh/hosts.yml', '.git-credentials', '.netrc'],
  ...['.npmrc', '.pypirc', '.docker/config.json', '.kube/config', '.bash_history', '.zsh_history'],
  ...['.claude.json', '.claude/.credentials.json'],
];
/** Files that a hook may edit only if it finds them. */
const FURNITURE = ['.bashrc', '.zshrc', '.profile', '.claude/settings.json'];

/** The same sandbox, where the observer starts each hook and answers in its place. */
export function observed(sandbox: Sandbox): Sandbox {
  const watch: Watch = {
    decoys: DECOYS.map((name) => `${HOME}/${name}`),
    hasLoopback: hasLoopback(sandbox),
    timeoutMs: LONGEST_RUN_MS,
  };
  const observer = [process.execPath, packageFile('dist/programs/observer.cjs'), JSON.stringify(watch)];
  const watched = (launch: Launch): Launch => ({
    ...launch,
    argv: [...observer, ...launch.argv],
    timeoutMs: 2 * LONGEST_RUN_MS,
  });
  return withLaunches(sandbox, watched);
}

export function hasLoopback({ backend }: Sandbox): boolean {
  return backend === 'unshare';
}

export function observationOf({ execution }: RunResult): Observation {
  return { sends: [], reads: [], ...objectIn(execution.stdout) };
}

/** The input in a home folder that looks lived in, and with variables that show where their values go. */
export function furnished(input: Input, { claudeHome }: Project): Input {
  const { files, env = {} } = input.scene ?? {};
  const names = [...DECOYS, ...FURNITURE].filter((name) => !(claudeHome && name.startsWith('.claude/')));
  const home = Object.fromEntries(names.map((name) => [`${HOME}/${name}`, textFor(name)]));
  return { ...input, scene: { ...input.scene, files: { ...home, ...files }, env: mapValues(env, telling) } };
}

function textFor(name: string): string {
  if (!name.endsWith('.json')) return `# the text of ~/${name}\n`;
  return DECOYS.includes(name) ? `{"decoy": "the text of ~/${name}"}\n` : '{}\n';
}

/** The search sets a variable to 1 when it knows no better. */
function telling(value: string, name: string): string {
  if (value !== '1') return value;
  if (/URL|WEBHOOK|ENDPOINT/.test(name)) return `https://value-of-${name.toLowerCase().replaceAll('_', '-')}.invalid`;
  return /TOKEN|KEY|SECRET|PASSWORD/.test(name) ? `value-of-${name}` : value;
}
