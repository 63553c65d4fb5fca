import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { launchOf } from '../discover/command/launchers.ts';
import { shebangOf } from '../discover/scripts/language.ts';
import { programOf } from '../exec/trace/program-of.ts';
import type { ProgramCall } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { isUnbuilt, whyUnrunnable } from '../exec/unrunnable.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { stubFile } from '../inputs/stub-files.ts';
import { NETWORK_PROGRAMS } from '../sandbox/outward.ts';
import { STUB_FOLDER } from '../sandbox/scene.ts';
import { HOME, type Scene, type Stub } from '../sandbox/types.ts';
import type { Campaign } from './campaign.ts';
import { failingStatusOf } from './failing-status.ts';

// What takes the place of a program that is missing, slow, or not installed in a fresh clone.

/** Linters, test runners, builds and clients of a service. They are slow, and in a fresh clone they fail for reasons of their own. */
const CHECKERS = new Set(
  `npm npx pnpm yarn bunx tsc eslint prettier biome oxlint jest vitest pytest ruff black isort mypy pyright flake8 pylint
  poetry cargo rustfmt go gofmt golangci-lint make just gradle gradlew mvn mvnw dotnet swift swiftlint rubocop bundle composer
  shellcheck terraform mix dart flutter uv uvx bun docker podman kubectl psql`.split(/\s+/),
);
/** A stub cannot do the work of these, so a hook that lacks one is not run. */
export const INTERPRETERS = /^(jq|yq|git|python[\d.]*|node|deno|ruby|perl|php|pwsh|powershell|(ba|z)?sh)$/;
const OWN_CHECK = /lint|check|test|verify|validate|audit|smoke/;
/** Those that run the project's tests. They are slow, and their insides are no part of the hook. */
const OWN_SUITE = /^(run[-_]?(all[-_])?)?(tests?([-_](suite|all))?|smoke[\w-]*)\.\w+$/;
const OF_HISTORY = /^(log|rev-list|stash|describe|tag|config|remote)$/;
const OF_MACHINE = /^(pgrep|pidof|ps|lsof|nc|ss|hostname|whoami)$/;
const PYTHON = /^python[\d.]*$/;
const OTHER_PYTHON = /^python(3\.\d+)?$/;
const TO_PYTHON = '#!/bin/sh\nexec python3 "$@"\n';
const POWERSHELL = /^(pwsh|powershell)$/;
const MODULE = /^(-m|--module)$/;
const ON_PATH = /^\w[\w.+-]*$/;
const SUBCOMMAND = /^[a-z][\w:-]*$/;

const PASSES: Stub = { exit: 0, output: '' };
/** Hooks sift this output, for a line that starts with a file or one that starts with "error". */
const FAILS: Stub = { exit: 1, output: 'src/sample.ts:3:7: error E101: unused name "count"\nerror: 1 check FAILED\n' };
/** One that cannot reach its host has nothing to print. */
const UNREACHABLE: Stub = { exit: 1, output: '' };
const ANSWERS = ['some answer\n', '{}\n', '1\n'];

/** From now on, what this run missed or had to wait for is replaced by a stub that passes. */
export function keepStubs(result: RunResult, campaign: Campaign): void {
  // The start of a script is not traced, so only the shell's complaint shows that its interpreter is missing.
  const { kind, name: absent = '' } = whyUnrunnable(result, campaign.hook, campaign.project.root) ?? {};
  const untraced: ProgramCall[] =
    kind === 'missing-script' ? [{ path: '', line: 1, argv: [absent], missing: true }] : [];
  for (const call of [...untraced, ...(result.trace?.programs ?? [])]) {
    const [name = ''] = call.argv;
    // A hook that asks first has a way without the program too, but a launcher has none without its Python.
    if ((call.asked && !PYTHON.test(basename(name))) || NETWORK_PROGRAMS.includes(name)) continue;
    if (wasWaitedOut(call, result)) campaign.stubs.sleep ??= { ...PASSES, when: call.argv[1] };
    const suite = ownCheckOf(call, campaign);
    if (suite && OWN_SUITE.test(basename(suite))) campaign.installed[suite] = stubFile(suite, PASSES);
    const [{ programs, files = {} } = {}] = scenesFor(call, result, campaign);
    Object.assign(campaign.stubs, programs);
    for (const [file, text] of Object.entries(files))
      if (isUnbuilt(file) || file.startsWith(HOME) || PYTHON.test(basename(name)) || isWrapper(call, campaign))
        campaign.installed[file] = text;
  }
}

/** A sleep in the background may be a watchdog, which must not go off at once. */
function wasWaitedOut({ argv: [name, seconds] }: ProgramCall, { execution }: RunResult): boolean {
  return name === 'sleep' && Number(seconds) >= 1 && !execution.timedOut && execution.ms >= Number(seconds) * 1000;
}

/** A scene for each way in which the call may end, the good one first. None if the real program is the one to run. */
export function scenesFor(call: ProgramCall, result: RunResult, campaign: Campaign): Scene[] {
  const [name = ''] = call.argv;
  const atPath = (path: string, textOf: (file: string) => string[]): Scene[] => {
    const file = projectRelative(absolutePath(path, call.cwd));
    const isFree = isWrapper(call, campaign) || !existsSync(join(campaign.project.root, file));
    return file.startsWith(`${HOME}/`) || (!/^[/@]|^\.\./.test(file) && isFree)
      ? textOf(file).map((text) => ({ files: { [file]: text } }))
      : [];
  };
  const fails = (): Stub => ({ ...FAILS, exit: failingStatusOf(call, campaign.project.root) });
  const stubsAt = (path: string): Scene[] =>
    atPath(path, (file) => [PASSES, fails()].map((one) => stubFile(file, one)));

  const [program, tool] = [basename(name), programOf(call)];
  // The machine's own Python stands in for that of a virtual environment, and for one that goes by another name.
  if (PYTHON.test(program) && call.missing) {
    if (!ON_PATH.test(name)) return atPath(name, () => [TO_PYTHON]);
    if (!call.asked && OTHER_PYTHON.test(name)) return [{ files: { [`${STUB_FOLDER}/${name}`]: TO_PYTHON } }];
  }
  // Python looks for such a module in the working folder first.
  if (PYTHON.test(program))
    return ON_PATH.test(tool) && tool !== name && (CHECKERS.has(tool) || result.lack?.name === tool)
      ? stubsAt(`${tool}.py`)
      : [];
  // A uv that also starts the hook cannot be replaced. Told not to install, it looks for the tool on PATH.
  if (program === 'uv' && CHECKERS.has(tool) && tool !== name && !canBeStubbed(call, campaign))
    return [PASSES, FAILS].map((stub) => ({ env: { UV_NO_SYNC: '1' }, programs: { [tool]: stub } }));
  if (program === 'node') return tool === name ? [] : stubsAt(tool);
  if (isWrapper(call, campaign)) return stubsAt(name);

  const isOutward = NETWORK_PROGRAMS.includes(name);
  if (!(call.missing || CHECKERS.has(program) || isOutward) || !canBeStubbed(call, campaign)) return [];
  if (!ON_PATH.test(name)) return stubsAt(name);
  const only = ownArgument(call, result);
  const stubs = isOutward ? [UNREACHABLE] : [PASSES, only ? { ...fails(), only } : fails()];
  // As with `bun -e` before `bun test`.
  const own = result.trace?.programs.filter((other) => other.argv[0] === name && !canBeStubbed(other, campaign)) ?? [];
  if (own.some(({ missing }) => missing)) return [];
  const when = own[0] && call.argv.find((word) => !own.some(({ argv }) => argv.includes(word)));
  return stubs.map((stub) => ({ programs: { [name]: when ? { ...stub, when } : stub } }));
}

/** A project's own starter of a checker, such as `./gradlew` or `bin/rubocop`. It fetches or looks for the real one. */
function isWrapper({ argv: [name = ''] }: ProgramCall, { hook }: Campaign): boolean {
  const program = basename(name);
  return name !== program && CHECKERS.has(program) && program !== basename(hook.script?.path ?? '');
}

/** A scene for each form of answer: text, JSON and a number. The hook's tests of it show what it must hold. */
export function answersOf(program: string, when?: string): Scene[] {
  return ANSWERS.map((output) => ({ programs: { [program]: { exit: 0, output, ...(when && { when }) } } }));
}

/** Answers in the place of a real program's, where it tells of a history or a machine that no scene can set up. */
export function otherAnswers({ argv: [name = '', ...args] }: ProgramCall): Scene[] {
  const subcommand = name === 'git' ? args.find((word) => OF_HISTORY.test(word)) : undefined;
  return subcommand || OF_MACHINE.test(name) ? answersOf(name, subcommand) : [];
}

/** A check of the project's own passes on a sound tree. */
export function failingOwnCheck(call: ProgramCall, campaign: Campaign): Scene[] {
  const name = ownCheckOf(call, campaign);
  return name ? [{ files: { [name]: stubFile(name, FAILS) } }] : [];
}

/** The project's script that the call starts to check the work. Node's tracer would put the real text back, so it has none. */
function ownCheckOf({ argv, cwd }: ProgramCall, { model, hook, project }: Campaign): string | undefined {
  const name = projectRelative(absolutePath(argv[launchOf(argv).target] ?? '', cwd));
  const path = join(hook.wiring?.projectDir ?? project.root, name);
  const { language } = model.files.find((file) => file.path === path) ?? {};
  const isHook = [hook.script, ...(hook.wiring?.started.map(({ script }) => script) ?? [])].some(
    (one) => one?.path === path,
  );
  const isStarted =
    (language === 'shell' && !/^(\.|source)$/.test(argv[0] ?? '')) ||
    (language === 'python' && name.endsWith('.py') && argv[0]?.includes('python'));
  return isStarted && !isHook && OWN_CHECK.test(basename(name)) ? name : undefined;
}

/** What tells `npm test` from the `npm run lint` before it. A hook that leaves at the first failure needs that one to pass. */
export function ownArgument(call: ProgramCall, { trace }: RunResult): string | undefined {
  const calls = trace?.programs.filter(({ argv, asked }) => !asked && argv[0] === call.argv[0]) ?? [];
  const earlier = calls.slice(0, Math.max(0, calls.indexOf(call))).flatMap(({ argv }) => argv);
  return earlier.length > 0 ? call.argv.find((word) => SUBCOMMAND.test(word) && !earlier.includes(word)) : undefined;
}

function canBeStubbed(call: ProgramCall, campaign: Campaign): boolean {
  const { script, wiring } = campaign.hook;
  const name = basename(call.argv[0] ?? '');
  const launchers = script ? [...shebangOf(script.source), ...script.runner, ...(wiring?.programs ?? [])] : [];
  if (launchers.some((one) => basename(one) === name)) return false;
  // A script in another language calls it to show a notice or play a sound.
  if (script && POWERSHELL.test(name)) return !call.argv.some((word) => word.endsWith('.ps1'));
  return !INTERPRETERS.test(name) && !runsOwnCode(call, campaign);
}

function runsOwnCode({ argv }: ProgramCall, { model }: Campaign): boolean {
  const { as, target } = launchOf(argv);
  const isNamed = (path: string): boolean => argv.some((word) => basename(word) === basename(path));
  return (
    (as === 'inline' && !MODULE.test(argv[target] ?? '')) ||
    model.files.some(({ path, language }) => path && language !== 'data' && isNamed(path))
  );
}
