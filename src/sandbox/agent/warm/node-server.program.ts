// Compiles a bundled hook once, and runs it again for each request with a stdin, stdout and exit of that run's own.
import { readFileSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { FakeProcess } from './fake-process.ts';
import { CONTROL_DESCRIPTOR, type WarmRequest } from './protocol.ts';

const [bundle = '', script = ''] = process.argv.splice(2, 2);
process.argv[1] = script;
const hook = compileFunction(`return (async () => {${readFileSync(bundle, 'utf8')}\n})()`, ['__requireAt']);
const requires = new Map<string, NodeJS.Require>();
const preloaded = new Set(Object.keys(requireAt(script).cache));
const { env } = process;
const usual = { ...env };
let changed: string[] = [];
const buffer = Buffer.alloc(64 * 1024);
const [read, write] = [readSync, writeSync];
const fake = new FakeProcess(() => globalThis.__trace.end());

function requireAt(file: string): NodeJS.Require {
  if (!requires.has(file)) requires.set(file, createRequire(file));
  return requires.get(file) as NodeJS.Require;
}

function setVariables(wanted: WarmRequest['env']): void {
  for (const name of [...changed, ...Object.keys(wanted)]) {
    const value = name in wanted ? wanted[name] : usual[name];
    if (typeof value === 'string') env[name] = value;
    else delete env[name];
  }
  changed = Object.keys(wanted);
}

/** The bundle lacks a file that the hook loads by a computed name. That must start afresh as well. */
function forgetOwnModules(): void {
  const { cache } = requireAt(script);
  for (const file of Object.keys(cache))
    if (!preloaded.has(file) && !file.includes('/node_modules/')) delete cache[file];
}

function nextRequest(): WarmRequest | undefined {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const length = read(CONTROL_DESCRIPTOR, buffer);
    if (length === 0) return undefined;
    chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}

// A process ends when it has nothing left to do, and so does a run.
process.on('beforeExit', () => {
  write(CONTROL_DESCRIPTOR, `${JSON.stringify(fake.end())}\n`);
  const request = nextRequest();
  if (!request) return;
  process.chdir(request.cwd);
  setVariables(request.env);
  forgetOwnModules();
  fake.begin(request.stdin);
  if (request.isTraced) globalThis.__trace.begin();
  setImmediate(() => hook(requireAt));
});
