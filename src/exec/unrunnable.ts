import { existsSync } from 'node:fs';
import { basename, posix, resolve } from 'node:path';
import { shebangOf } from '../discover/scripts/language.ts';
import type { Hook, Project } from '../discover/types.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { factsOf } from '../protocol/events.ts';
import { NETWORK_PROGRAMS } from '../sandbox/outward.ts';
import { type Execution, PROJECT } from '../sandbox/types.ts';
import { modelOf } from '../source/model.ts';
import { messagesIn } from '../source/spots.ts';
import { isOwnPart } from './own-parts.ts';
import { crashLine, ownWords, saysItRefuses, withoutEchoes } from './reading/words.ts';
import { programOf } from './trace/program-of.ts';
import type { ProgramCall } from './trace/types.ts';
import type { RunResult, Unrunnable } from './types.ts';

/** How shells, `env`, Python and Node say that a program or a library is not there. */
const MISSING = {
  'missing-program': [
    /(?:^|: )([\w.+-]+): (?:command )?not found\s*$/gm,
    /(?:env: ['‘]?|xargs: |failed to execute |failed to run command ['‘])([\w.+-]+)['’]?: No such file/g,
    /_execute_child[\s\S]*No such file or directory: '([\w.+-]+)'/g,
    /spawn(?:Sync)? ([\w.+-]+) ENOENT/g,
    /Command "([\w.+-]+)" not found|Failed to spawn: `([\w.+-]+)`/g,
    /npx canceled due to missing packages.*?"([^"]+)"/g,
    /pyenv: version `([^']+)' is not installed/g,
  ],
  'missing-library': [/No module named '?([\w.]+)/g, /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w./-]*)'/g],
};
export const NO_NETWORK =
  /\b(ENOTCACHED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|DNSResolveFailed)\b|network (connectivity |access )?(is |was )?(disabled|unreachable)|offline mode|not found in the cache|could not resolve host|failure in name resolution|name or service not known|nodename nor servname|connection refused|fetch failed/i;
const NO_TYPESCRIPT = /Unknown file extension "\.[cm]?ts"|bad option: --experimental-(strip|transform)-types/;
/** The sandbox, and not the hook, is the cause of these. */
const SHUT_OUT =
  /Read-only file system|\bEROFS\b|Operation not permitted|\bEPERM\b|^(?=.*(?:Permission denied|\bEACCES\b)).*[ '"‘`]\/(?!bin\/|usr\/bin\/)\w/im;
/** Programs that fail on a path outside the project only where they may not write there. */
const WRITERS = /^(touch|mkdir|mktemp|tee|>)$/;
const SHELL = /^(ba)?sh$/;
/** A hook that waits this long for a host that is not there is retrying. */
const RETRYING_MS = 2000;

/** What is known to be in the way without running anything. */
export function knownUnrunnable({ wiring }: Hook): Unrunnable | undefined {
  if (wiring?.outsideScript) return { kind: 'outside', name: wiring.outsideScript };
  return wiring?.missingScript ? { kind: 'missing-script', name: wiring.missingScript } : undefined;
}

/** Why the hook's own code did not even start, or could not do its work here. */
export function whyUnrunnable(result: RunResult, { wiring }: Hook, root: string): Unrunnable | undefined {
  const { exitCode, stderr } = result.execution;
  const found = (kind: Unrunnable['kind'], name?: string): Unrunnable => ({ kind, name, output: stderr });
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
  if (absent && !wiring?.optionalPrograms.includes(absent)) return found('missing-script', absent);
  return result.lack;
}

/** What a run did not find here. Such a run says nothing about the hook's answers. */
export function lackIn(result: RunResult, hook: Hook, project: Project): Unrunnable | undefined {
  const { verdict, execution, trace, input } = result;
  const found = (kind: Unrunnable['kind'], name?: string): Unrunnable => ({ kind, name, output: execution.stderr });
  if ('obstacle' in execution && execution.obstacle) return found('no-server', String(execution.obstacle));

  const hasFailed = execution.exitCode !== 0 || verdict.effect !== 'proceed' || verdict.error !== undefined;
  const said = othersWords(result, hook, project);
  const optional = [...(hook.wiring?.optionalPrograms ?? []), ...madeUpPrograms(input)];
  if (NO_TYPESCRIPT.test(execution.stderr)) return found('missing-program', 'a Node that runs TypeScript');
  const shown = missingIn(said, optional);
  const missing = shown ?? missingInTrace(result, optional) ?? absentScript(result, project);
  if (missing && isOwnPart(missing, hook, project)) return found('missing-part', missing.name);
  if (missing && (shown || hasFailed)) return found(missing.kind, missing.name);
  const sourced =
    /^.*: (?:line )?\d+: (?:\.: (?:cannot open |Can't open ))?(@PROJECT@\S*\.(?:ba)?sh)(?:: No such file|$)/m.exec(
      said,
    )?.[1];
  if (sourced && !isUnbuilt(sourced) && !JSON.stringify(input).includes(basename(sourced)))
    return found('missing-part', projectRelative(posix.normalize(sourced)));

  const isRetrying = execution.ms > RETRYING_MS;
  if (trace?.hosts.length && (isRetrying || (hasFailed && crashLine(execution.stderr)))) return found('network');
  if (!hasFailed) return undefined;
  // A hook that cannot keep its count would seem never to let go.
  if (factsOf(input.event).holdsAgent && wasDeniedWrite(result)) return found('shut-out');
  if (NO_NETWORK.test(said)) return found('network');
  if (SHUT_OUT.test(said)) return found('shut-out');
  // A stand-in answers nothing, which a hook that needs the answer may well fail on.
  const asked = execution.calls.find(({ program }) => NETWORK_PROGRAMS.includes(program));
  return asked && verdict.error && !saysItRefuses(ownWords(result)) ? found('network', asked.program) : undefined;
}

/** What a stub prints may be piped into a shell, or given to `eval`. */
function madeUpPrograms({ scene }: RunResult['input']): string[] {
  return Object.values(scene?.programs ?? {}).flatMap(({ output }) => output.match(/^\S+/gm) ?? []);
}

/** A script that the hook hands to Node or Python. The hook may well keep their complaint to itself. */
function absentScript({ trace, input, execution }: RunResult, { root }: Project): Missing | undefined {
  const name = trace?.programs
    .flatMap((call) => {
      const script = scriptOf(call);
      return script ? projectRelative(absolutePath(script, call.cwd)) : [];
    })
    .filter((file) => !execution.written.some(({ path }) => path === file))
    .find((file) => !input.scene?.files?.[file] && !existsSync(resolve(root, file)));
  return name ? { kind: 'missing-program', name } : undefined;
}

/** That of a package, or one on which Python has ended as it does when it cannot open a file. */
function scriptOf(call: ProgramCall): string | undefined {
  const [name = '', first = ''] = call.argv;
  if (basename(name) === 'node') return programOf(call) === name ? undefined : programOf(call);
  const isUnopened =
    basename(name).startsWith('python') && call.cwd && (call.status ?? 2) === 2 && /^[\w@./ -]+\.py$/.test(first);
  return isUnopened && absolutePath(first, call.cwd).startsWith(PROJECT) ? first : undefined;
}

function wasDeniedWrite({ trace, input }: RunResult): boolean {
  const hasFailed = ({ argv: [name = '', ...args], status }: ProgramCall): boolean =>
    Boolean(status) && WRITERS.test(name) && !input.before && args.some((word) => /^\/(?!dev\/)/.test(word));
  return (
    trace !== undefined && (trace.programs.some(hasFailed) || trace.errors.some(({ text }) => SHUT_OUT.test(text)))
  );
}

/** Whether a self-test failed on something that a sandbox without namespaces forbids. */
export function wasShutOut({ exitCode, stdout, stderr }: Execution): boolean {
  return (
    exitCode !== 0 && [SHUT_OUT, /Network is unreachable|\bENETUNREACH\b/].some((words) => words.test(stdout + stderr))
  );
}

/** What was printed, less the input and the hook's own messages: a refusal may well speak of the network. */
function othersWords(result: RunResult, hook: Hook, project: Project): string {
  const { verdict, execution, input } = result;
  // A hook that tells the model in JSON how its tool failed has done its job, unless that was to judge a call.
  const isReport = verdict.reading.kind === 'json' && !factsOf(input.event).hasTool;
  const isHeard = !isReport && (execution.exitCode !== 0 || execution.stdout.startsWith('{'));
  const said = withoutEchoes({
    ...result,
    execution: { ...execution, stdout: isHeard ? execution.stdout : '' },
  }).replaceAll('\\n', '\n');
  if (![NO_NETWORK, SHUT_OUT].some((words) => words.test(said)) && !missingIn(said)) return said;
  const own = messagesIn(modelOf(hook, project), said).flatMap(({ parts }) => parts);
  return own.reduce((rest, part) => rest.replaceAll(part, ' '), said);
}

export interface Missing {
  kind: keyof typeof MISSING;
  name: string;
}

export function missingIn(output: string, except: string[] = []): Missing | undefined {
  if (
    !/not found|No such file|ENOENT|No module|Cannot find|Failed to spawn|missing packages|not installed/.test(output)
  )
    return undefined;
  return Object.entries(MISSING)
    .flatMap(([kind, patterns]) =>
      patterns.flatMap((pattern) =>
        Array.from(output.matchAll(pattern), (match) => ({ kind, name: match.slice(1).find(Boolean) }) as Missing),
      ),
    )
    .find(({ name }) => !except.includes(name));
}

/** The trace shows a missing program even where the hook throws the complaint away. Its callers share its status. */
export function missingInTrace({ trace, input }: RunResult, optional: string[] = []): Missing | undefined {
  const except = [...optional, ...madeUpPrograms(input)];
  const started = trace?.programs.filter(({ asked }) => !asked) ?? [];
  const call = started.findLast(({ missing, argv: [one = ''] }) => missing && !except.includes(one));
  // A failed `exec` shows only in the status of the shell that made it.
  const [name] = (SHELL.test(call?.argv[0] ?? '') ? started.at(-1) : call)?.argv ?? [];
  return name === undefined || SHELL.test(name) ? undefined : { kind: 'missing-program', name: projectRelative(name) };
}

/** A script that a build or an install would make. */
export function isUnbuilt(file: string): boolean {
  return /(^|\/)(dist|build|out|target|node_modules|vendor|\.venv|venv)\//.test(file);
}

/** The shell says of a script that it is not found where it is the interpreter that is missing. */
export function missingInterpreter(file: string, { script }: Hook): string | undefined {
  return script && basename(file) === basename(script.path) ? shebangOf(script.source)[0] : undefined;
}

export function describeUnrunnable({ kind, name }: Unrunnable, hook?: Hook): string {
  const interpreter =
    kind === 'missing-script' && hook && !hook.wiring?.missingScript && missingInterpreter(name ?? '', hook);
  if (interpreter) return `this machine lacks ${interpreter}`;
  const words: Record<Unrunnable['kind'], string> = {
    'missing-script': `${name} does not exist`,
    'missing-part': `its own ${name} is gone`,
    'no-run-bit': `${name} has no run bit`,
    crlf: 'it has Windows line ends',
    'missing-program': `this machine lacks ${name}`,
    'missing-library': `this machine lacks ${name}`,
    network: 'it needs the network',
    'no-server': `${name}`,
    'shut-out': 'it writes where the sandbox lets nothing write',
    outside: `${name} is outside the project`,
    'spaced-path': "the space in the project's path breaks its command",
  };
  return words[kind];
}
