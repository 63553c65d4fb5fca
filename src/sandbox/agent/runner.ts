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
  #running?: Started;

  constructor(
    private readonly plan: Plan,
    private readonly world: World,
  ) {
    this.#stages = world.areas.map(() => new Stage());
    this.#warmServers = new WarmServers(world);
    this.#tracers = new Tracers(world);
  }

  async run({ launch, layers, keep }: RunRequest): Promise<Execution> {
    const { world } = this;
    const scene = launch.scene ?? {};
    const tree = world.tree(scene.spacedPath ?? false);
    const paths = this.#pathsFor(tree.path, launch.project);
    const props = propsOf(scene, paths, world.tmp);
    const outsideTree = props.filter(({ path }) => !isWithin(path, tree.path));
    this.#treeStage.set(tree, layers, props, keep);
    for (const [index, area] of world.areas.entries()) this.#stages[index]?.set(area, [], outsideTree, keep);

    const command = this.#commandOf(launch, paths);
    const outcome = await (launch.warm
      ? this.#warmServers.run(launch.warm, command, paths.fill)
      : this.#runCold(command, launch));
    await setImmediate(); // The kernel's word of the last writes is heard first.
    const written = [
      ...this.#treeStage.takeWritten(paths, (path) => relative(paths.root, path)),
      ...this.#stages.flatMap((stage) => stage.takeWritten(paths, paths.restore)),
    ];
    const calls = takeCalls(world.calls).map((call) => restoreCall(call, paths));
    const trace = launch.trace && this.#tracers.take();
    if (!outcome) return this.run({ launch: { ...launch, warm: undefined }, layers, keep });
    return {
      ...(written.length > 0 && world.diskIsFull() && { stoppedBy: 'disk-full' }),
      ...outcome,
      stdout: paths.restore(outcome.stdout),
      stderr: paths.restore(outcome.stderr),
      written,
      calls,
      ...(trace && { trace: paths.restore(trace) }),
    };
  }

  stop(): void {
    if (this.#running) this.world.processes.killAll(this.#running.pid);
    this.#warmServers.stop();
  }

  async #runCold(command: Command, { stdio, timeoutMs }: Launch): Promise<Outcome> {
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

  #commandOf({ argv, env, pathFolders = [], scene = {}, stdin, trace }: Launch, paths: Placeholders): Command {
    const { world } = this;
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
      argv: [...world.processes.prefix, ...argv.map(paths.fill)],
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
