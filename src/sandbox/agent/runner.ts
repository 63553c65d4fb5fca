import { delimiter, relative, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { mapValues } from 'es-toolkit';
import { isWithin } from '../../support/system/paths.ts';
import type { Plan, RunRequest } from '../messages.ts';
import { STUB_FOLDER, startFolder } from '../scene.ts';
import type { Execution, Launch, OutwardCall } from '../types.ts';
import { type Placeholders, placeholders } from './placeholders.ts';
import { searchPath } from './search-path.ts';
import { propsOf, Stage } from './stage.ts';
import { takeCalls } from './stand-ins.ts';
import { type Command, type Started, startOnPipes, startOnSockets } from './start.ts';
import { type Outcome, supervise } from './supervise.ts';
import { Tracers } from './trace/tracers.ts';
import { WarmServers } from './warm/servers.ts';
import type { World } from './world.ts';

/** Sets the scene, runs the launch, and says what happened. */
export class Runner {
  readonly #treeStage = new Stage();
  readonly #stages: Stage[];
  readonly #placeholders = new Map<string, Placeholders>();
  readonly #warmServers: WarmServers;
  readonly #tracers: Tracers;
  /** The commands that have written or called something. Each of their runs needs a look of its own. */
  readonly #withEffects = new Set<string>();
  #running?: Started;

  constructor(
    private readonly plan: Plan,
    private readonly world: World,
  ) {
    this.#stages = world.areas.map(() => new Stage());
    this.#warmServers = new WarmServers(world);
    this.#tracers = new Tracers(world);
  }

  async run({ launches, layers, keep }: RunRequest): Promise<Execution[]> {
    const hook = launches[0]?.argv.join('\0') ?? '';
    if (launches.length > 1 && !this.#withEffects.has(hook)) {
      const executions = await this.#runAll({ launches, layers, keep });
      if (executions) return executions;
      this.#withEffects.add(hook);
    }
    const executions: Execution[] = [];
    for (const launch of launches) {
      const alone = (one: Launch): Promise<Execution[] | undefined> => this.#runAll({ launches: [one], layers, keep });
      executions.push(...((await alone(launch)) ?? (await alone({ ...launch, warm: undefined })) ?? []));
    }
    return executions;
  }

  stop(): void {
    if (this.#running) this.world.processes.killAll(this.#running.pid);
    this.#warmServers.stop();
  }

  /**
   * Effects are looked for once, at the end, which takes longer than a warm run. Undefined if a warm run has failed, or
   * if there are effects and no telling whose they are.
   */
  async #runAll({ launches, layers, keep }: RunRequest): Promise<Execution[] | undefined> {
    const paths = this.#setScene(launches[0] as Launch, layers, keep);
    const answers: (Outcome & Pick<Execution, 'trace'>)[] = [];
    for (const launch of launches) {
      const command = this.#commandOf(launch, paths);
      const outcome = await (launch.warm
        ? this.#warmServers.run(launch.warm, command, paths.fill, launch.trace !== undefined)
        : this.#runCold(command, launch));
      const trace = launch.trace && this.#tracers.take();
      if (!outcome) break;
      const [stdout, stderr] = [paths.restore(outcome.stdout), paths.restore(outcome.stderr)];
      answers.push({ ...outcome, stdout, stderr, ...(trace && { trace: paths.restore(trace) }) });
    }
    await setImmediate(); // The kernel's word of the last writes is heard first.
    const written = [
      ...this.#treeStage.takeWritten(paths, (path) => relative(paths.root, path)),
      ...this.#stages.flatMap((stage) => stage.takeWritten(paths, paths.restore)),
    ];
    const calls = takeCalls(this.world.calls).map((call) => restoreCall(call, paths));
    // A folder is not listed as written, yet a later run may have found it.
    const hasEffects = calls.length > 0 || [this.#treeStage, ...this.#stages].some(({ isSpoilt }) => isSpoilt);
    if (answers.length < launches.length || (answers.length > 1 && hasEffects)) return undefined;
    const stop = written.length > 0 && this.world.diskIsFull() ? { stoppedBy: 'disk-full' as const } : {};
    return answers.map((answer) => ({ ...stop, ...answer, written, calls }));
  }

  #setScene({ scene = {}, project }: Launch, layers: string[], keep: boolean): Placeholders {
    const { world } = this;
    const tree = world.tree(scene.spacedPath ?? false);
    const paths = this.#pathsFor(tree.path, project);
    const props = propsOf(scene, paths, world.tmp);
    const outsideTree = props.filter(({ path }) => !isWithin(path, tree.path));
    this.#treeStage.set(tree, layers, props, keep);
    for (const [index, area] of world.areas.entries()) this.#stages[index]?.set(area, [], outsideTree, keep);
    return paths;
  }

  async #runCold(given: Command, { stdio, timeoutMs }: Launch): Promise<Outcome> {
    const command = { ...given, argv: [...this.world.processes.prefix, ...given.argv] };
    this.#running = stdio === 'pipes' ? startOnPipes(command) : startOnSockets(command);
    const outcome = await supervise(this.#running, this.world.processes, timeoutMs);
    this.#running = undefined;
    return outcome;
  }

  #pathsFor(treePath: string, project = ''): Placeholders {
    const key = `${treePath}\0${project}`;
    const plan = { ...this.plan, root: resolve(this.plan.root, project) };
    const paths = this.#placeholders.get(key) ?? placeholders(plan, this.world, treePath);
    this.#placeholders.set(key, paths);
    return paths;
  }

  #commandOf(launch: Launch, paths: Placeholders): Command {
    const { world } = this;
    const { argv, env, pathFolders = [], scene = {}, stdin, warm } = launch;
    const trace = launch.trace ?? (warm?.language === 'shell' ? undefined : warm?.tracing);
    const cwd = resolve(paths.root, paths.fill(startFolder(scene)));
    const given: Record<string, string> = {
      ...this.plan.env,
      HOME: world.home,
      TMPDIR: world.tmp,
      PWD: cwd,
      ...env,
      ...scene.env,
    };
    const filled = mapValues(given, paths.fill);
    const path = [...pathFolders.map(paths.fill), filled.PATH].join(delimiter);
    const stubs = scene.programs ? [paths.fill(STUB_FOLDER)] : [];
    return {
      argv: argv.map(paths.fill),
      cwd,
      env: {
        ...filled,
        ...(trace && this.#tracers.variables(trace, filled, paths)),
        PATH: [...stubs, searchPath(world, path, scene.without)].join(delimiter),
      },
      stdin: stdin === undefined ? undefined : paths.fillJson(stdin),
    };
  }
}

function restoreCall({ program, args, cwd, env, stdin }: OutwardCall, { restore }: Placeholders): OutwardCall {
  return { program, args: args.map(restore), cwd: restore(cwd), env: mapValues(env, restore), stdin: restore(stdin) };
}
