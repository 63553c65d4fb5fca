import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative, resolve } from 'node:path';
import { createContext, Script } from 'node:vm';
import { searched } from '../../src/engine/campaigns.ts';
import { Findings } from '../../src/engine/findings/finding.ts';
import { runHooks } from '../../src/engine/run-hooks.ts';
import { findScope } from '../../src/engine/scope/scope.ts';
import { loadCorpus } from '../../src/inputs/corpus/load.ts';
import { packageFile } from '../../src/package-files.ts';
import { RULES } from '../../src/rules/index.ts';
import { makeProject } from './project.ts';

// A stand-in for the sandbox that starts no process. It runs CommonJS hooks in a context of this process, under the real
// tracer, with files, git and programs that exist only in memory.

const TRACER = new Script(`(require, process) => {${readFileSync(packageFile('dist/programs/tracer.cjs'), 'utf8')}\n}`);
const HOME = '/home/in-memory';
const EXIT = Symbol('exit');
const realRequire = createRequire(import.meta.url);
const corpus = loadCorpus();

/** A Node hook whose `body` sees `event`, `given` (the tool's input), `command`, `fs`, `run`, `refuse` and `say`. */
export function nodeHook(body) {
  return `#!/usr/bin/env node
const fs = require('node:fs');
const event = JSON.parse(fs.readFileSync(0, 'utf8'));
const given = event.tool_input ?? {};
const command = given.command ?? '';
const run = (program, ...args) => require('node:child_process').spawnSync(program, args, { encoding: 'utf8' });
const refuse = (reason = 'No.') => { console.error(reason); process.exit(2); };
const say = (answer) => console.log(JSON.stringify(answer));
${body}
`;
}

/** The findings and hooks of a run on `{ wire, script, files }`. `options.rules` holds the starts of rule ids. */
export async function checkInMemory(example, { rules = [''], ...options } = {}) {
  const session = sessionFor(example, options);
  const findings = new Findings(session.project, session.options);
  const chosen = RULES.filter(({ id }) => rules.some((start) => id.startsWith(start)));
  const hooks = await runHooks(session, session.project.hooks, chosen, findings);
  return { hooks, findings: findings.all };
}

/** The campaign of the project's first hook, after its search. */
export function searchInMemory(example, options = {}) {
  const session = sessionFor(example, options);
  return searched(session, session.project.hooks[0]);
}

function sessionFor(example, { delay = () => 0, ...given }) {
  const options = { cwd: makeProject(example, { withGit: false }), warm: false, ...given };
  const { project, settings } = findScope(options);
  const series = (play) => {
    const kept = new Map();
    return play(async (launch) => {
      await new Promise((done) => (delay() ? setTimeout(done, delay()) : done()));
      return execute(launch, project, kept);
    });
  };
  const sandbox = { backend: 'none', series, run: (launch) => series((run) => run(launch)) };
  return {
    options,
    project,
    settings,
    sandbox,
    jobs: 2,
    seed: options.seed ?? 1,
    corpus: () => corpus,
    allHooks: () => project.hooks,
  };
}

function execute({ argv, stdin = '', env, scene = {}, trace }, { root, hooks }, kept) {
  const fill = (text) => text.replaceAll('@PROJECT@', root).replaceAll('@HOME@', HOME);
  const restore = (text) => text.replaceAll(root, '@PROJECT@').replaceAll(HOME, '@HOME@');
  const { script } = hooks.find((hook) => hook.script && argv.join(' ').includes(hook.script.file)) ?? {};
  const run = { exitCode: 0, stdout: '', stderr: '', timedOut: false, ms: 1, calls: [], trace: '' };
  if (!script) return { ...run, exitCode: 1, written: [] };

  const placed = Object.entries({ ...scene.staged, ...scene.files }).map(([name, text]) => [
    resolve(root, fill(name)),
    fill(text),
  ]);
  const programs = ['git', ...Object.keys(scene.programs ?? {})].map((name) => [`/in-memory/${name}`, '']);
  const files = new Map([...programs, ...placed, ...kept]);
  const written = new Map();
  const cwd = join(root, scene.cwd ?? '.');
  const modules = {
    fs: fileSystem({ files, written, cwd, stdin: fill(stdin), onRecord: (record) => (run.trace += record) }),
    child_process: programsOf(scene),
    net: {
      Socket: class {
        connect() {}
      },
    },
    module: { syncBuiltinESMExports() {} },
  };
  const require = (name) => modules[name.replace('node:', '')] ?? realRequire(name);
  const process = {
    on() {},
    env: Object.fromEntries(
      Object.entries({ HOME, PATH: '/in-memory', HOOK_TRACE_SOURCES: 'sources', ...env, ...scene.env }).map(
        ([name, value]) => [name, fill(value)],
      ),
    ),
    execArgv: [],
    cwd: () => cwd,
    exit(code = 0) {
      run.exitCode = code;
      throw EXIT;
    },
  };
  const printer = (stream) => (text) => (run[stream] += `${text}\n`);
  const context = createContext({
    console: { log: printer('stdout'), error: printer('stderr') },
    URL,
    structuredClone,
  });

  const laid = files.get(script.path);
  try {
    if (trace) TRACER.runInContext(context)(require, process);
    const source = laid ?? trace?.sources[script.path] ?? script.source;
    const code = `(require, process) => {${source.replace(/^#!.*/, '')}\n}`;
    new Script(code, { filename: script.path }).runInContext(context)(require, process);
  } catch (error) {
    if (error !== EXIT)
      Object.assign(run, { exitCode: 1, stderr: `${error.stack.split('\n').slice(0, 2).join('\n')}\n` });
  }

  for (const [path, text] of written) kept.set(path, text);
  const nameOf = (path) => (path.startsWith(root) ? relative(root, path) : restore(path));
  return {
    ...run,
    stdout: restore(run.stdout),
    stderr: restore(run.stderr),
    trace: restore(run.trace),
    written: [...written].map(([path, text]) => ({ path: nameOf(path), change: 'written', text: restore(text) })),
  };
}

function fileSystem({ files, written, cwd, stdin, onRecord }) {
  const below = (path) => [...files.keys()].filter((other) => other.startsWith(`${path}/`));
  const isOnDisk = (path) => path.startsWith(cwd) && existsSync(path);
  const read = (name) => {
    if (name === 0) return stdin;
    if (name === 'sources') return '{}';
    const path = resolve(cwd, name);
    if (files.has(path) || (isOnDisk(path) && statSync(path).isFile()))
      return files.get(path) ?? readFileSync(path, 'utf8');
    throw Object.assign(new Error(`ENOENT: no such file or directory, open '${name}'`), { code: 'ENOENT' });
  };
  const write = (name, text) => {
    for (const map of [files, written]) map.set(resolve(cwd, name), String(text));
  };
  return {
    readFileSync: read,
    existsSync: (name) =>
      [resolve(cwd, name)].some((path) => files.has(path) || below(path).length > 0 || isOnDisk(path)),
    readdirSync: (name) => below(resolve(cwd, name)).map((path) => relative(resolve(cwd, name), path)),
    writeFileSync: write,
    appendFileSync: (name, text) => write(name, (files.get(resolve(cwd, name)) ?? '') + text),
    mkdirSync() {},
    openSync: () => 3,
    writeSync: (_, record) => onRecord(record),
    closeSync() {},
    promises: { readFile: async (name) => read(name) },
  };
}

/** Git, which knows the scene's branch and staged files, and the scene's stubs. All else is missing. */
function programsOf({ programs = {}, branch = 'main', staged = {} }) {
  const spawnSync = (name, args = []) => {
    if (name === 'git') {
      const diff = args.includes('--name-only') ? Object.keys(staged) : Object.values(staged);
      return { status: 0, stdout: args[0] === 'diff' ? diff.join('\n') : `${branch}\n`, stderr: '' };
    }
    const stub = programs[name];
    return stub
      ? { status: stub.exit, stdout: stub.output, stderr: '' }
      : { status: null, stdout: '', error: { code: 'ENOENT' } };
  };
  const unknown = () => {
    throw new Error('Only spawnSync runs in memory.');
  };
  return { spawnSync, spawn: unknown, exec: unknown, execSync: unknown, execFile: unknown, execFileSync: unknown };
}
