// Compiling the program takes longer than most commands run, so V8's compiled form is kept beside it.
const { accessSync, constants, existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, '../dist/cli.cjs');
const cache = `${filename}.${process.version}-${process.arch}.cache`;
const code = `(function (module, require, __filename) {${readFileSync(filename, 'utf8')}\n})`;

function compileAndKeep() {
  accessSync(dirname(cache), constants.W_OK);
  const { setFlagsFromString } = require('node:v8');
  setFlagsFromString('--no-lazy');
  const script = new Script(code, { filename });
  setFlagsFromString('--lazy');
  writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
  renameSync(`${cache}.${process.pid}`, cache);
  return script;
}

function compiled() {
  try {
    return existsSync(cache) ? new Script(code, { filename, cachedData: readFileSync(cache) }) : compileAndKeep();
  } catch {
    return new Script(code, { filename }); // The package lies in a folder that this user cannot write.
  }
}

compiled().runInThisContext()(module, createRequire(filename), filename);
