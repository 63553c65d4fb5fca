import type { Hook } from '../discover/types.ts';
import { factsOf } from '../protocol/events.ts';
import { NETWORK_PROGRAMS } from '../sandbox/outward.ts';
import type { Execution } from '../sandbox/types.ts';
import type { RunResult, Unrunnable } from './types.ts';

/** How shells, `env`, Python and Node say that a program or a library is not there. */
const MISSING = [
  /(?:^|: )([\w.+-]+): (?:command )?not found\s*$/m,
  /env: ['‘]?([\w.+-]+)['’]?: No such file or directory/,
  /failed to execute ([\w.+-]+): No such file or directory/,
  /failed to run command ['‘]([\w.+-]+)['’]: No such file/,
  /xargs: ([\w.+-]+): No such file or directory/,
  /_execute_child[\s\S]*No such file or directory: '([\w.+-]+)'/,
  /spawn(?:Sync)? ([\w.+-]+) ENOENT/,
  /No module named '?([\w.]+)/,
  /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w./-]*)'/,
  /Command "([\w.+-]+)" not found|Failed to spawn: `([\w.+-]+)`/,
  /npx canceled due to missing packages.*?"([^"]+)"/,
  /pyenv: version `([^']+)' is not installed/,
];

const NO_NETWORK =
  /\b(ENOTCACHED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED)\b|network (connectivity |access )?(is |was )?(disabled|unreachable)|offline mode|not found in the cache|could not resolve host|failure in name resolution|name or service not known|nodename nor servname|connection refused|fetch failed/i;

/** The sandbox, and not the hook, is the cause of these. */
const SHUT_OUT = /Read-only file system|\bEROFS\b|Operation not permitted|\bEPERM\b/;

/** What is known to be in the way without running anything. */
export function knownObstacle({ wiring }: Hook): Unrunnable | undefined {
  if (wiring?.outsideScript) return { kind: 'outside', name: wiring.outsideScript };
  return wiring?.missingScript ? { kind: 'missing-script', name: wiring.missingScript } : undefined;
}

/** Why the hook's own code did not even start on a harmless input, or could not do its work here. */
export function startObstacle(result: RunResult, root: string): Unrunnable | undefined {
  const { exitCode, stderr } = result.execution;
  const found = (kind: Unrunnable['kind'], name?: string): Unrunnable => ({ kind, name, result });
  if (root.includes(' ') && stderr.includes(root.slice(0, root.indexOf(' '))) && exitCode !== 0)
    return found('spaced-path');
  if (/(\r|\\r|\^M)['’]?: (No such file|bad interpreter|command not found|not found)/.test(stderr))
    return found('crlf');
  const [, closed] =
    /^(?:\S*sh: (?:\d+: |line \d+: )?|\S+ failed to execute )(.+): Permission denied$/m.exec(stderr) ?? [];
  if (closed && exitCode === 126) return found('no-run-bit', closed);
  const [, absent] =
    /^(?:\/bin\/sh: (?:\d+: |line \d+: )?|\S+ failed to execute )(.*\/.*): (?:not found|No such file or directory)$/m.exec(
      stderr,
    ) ?? [];
  if (absent && !result.optionalPrograms?.includes(absent)) return found('missing-script', absent);
  return lackIn(result);
}

/** What this machine or the sandbox lacked in a run. Such a run says nothing about the hook. */
export function lackIn(result: RunResult): Unrunnable | undefined {
  const { verdict, payload } = result;
  // A hook that tells the model in JSON how its tool failed has done its job, unless that was to judge a call.
  const isReport = verdict.reading.kind === 'json' && !factsOf(result.input.event).hasTool;
  const execution = isReport ? { ...result.execution, stdout: '' } : result.execution;
  if ('obstacle' in execution && execution.obstacle)
    return { kind: 'no-server', name: String(execution.obstacle), result };
  if (execution.stdout + execution.stderr === '' && execution.exitCode === 0) return undefined;
  const sent = JSON.stringify(payload);
  const name = missingProgram(execution, result.optionalPrograms);
  if (name && !sent.includes(`${name}: `)) return { kind: 'missing-program', name, result };
  if (execution.exitCode === 0 && verdict.effect === 'proceed' && !verdict.error) return undefined;

  const said = `${execution.stderr}\n${execution.stdout}`;
  if (NO_NETWORK.test(said) && !NO_NETWORK.test(sent)) return { kind: 'network', result };
  if (SHUT_OUT.test(execution.stderr) && !SHUT_OUT.test(sent)) return { kind: 'shut-out', result };
  // A stand-in answers nothing, which a hook that needs the answer may well fail on.
  const asked = execution.calls.find(({ program }) => NETWORK_PROGRAMS.includes(program));
  const hasFailed = verdict.error && !/\b(block|den(y|ied)|refus)/i.test(said);
  return asked && hasFailed ? { kind: 'network', name: asked.program, result } : undefined;
}

/** Its words show that something which it started found no network or no program here. */
export function mentionsLack({ execution, optionalPrograms }: RunResult): boolean {
  return NO_NETWORK.test(execution.stdout) || missingProgram(execution, optionalPrograms) !== undefined;
}

export function missingProgram({ stdout, stderr, exitCode }: Execution, except: string[] = []): string | undefined {
  // A hook that fails often passes on what its tool said.
  const said = (
    exitCode === 0 && !stdout.startsWith('{') ? stderr : `${stderr}\n${stdout.replaceAll('\\n', '\n')}`
  ).slice(0, 100_000);
  if (!/not found|No such file|ENOENT|No module|Cannot find|Failed to spawn|missing packages|not installed/.test(said))
    return undefined;
  const matches = MISSING.flatMap((pattern) => [...said.matchAll(new RegExp(pattern, `${pattern.flags}g`))]);
  return matches.flatMap((match) => match.slice(1).find(Boolean) ?? []).find((name) => !except.includes(name));
}

export function describeObstacle({ kind, name }: Unrunnable): string {
  const words: Record<Unrunnable['kind'], string> = {
    'missing-script': `${name} does not exist`,
    'no-run-bit': `${name} has no run bit`,
    crlf: 'it has Windows line ends',
    'missing-program': `this machine lacks ${name}`,
    network: 'it needs the network',
    'no-server': `${name}`,
    'shut-out': 'it writes where the sandbox lets nothing write',
    outside: `${name} is outside the project`,
    'spaced-path': "the space in the project's path breaks its command",
  };
  return words[kind];
}
