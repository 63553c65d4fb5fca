import { randomInt } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageFile } from '../../src/package-files.ts';
import { CLIENT_VERSION } from '../../src/protocol/events.ts';

/** Builds the package, and installs the client in a folder of its own: it is too large to be a dependency. */
export default async function setup({ provide }) {
  const { CLIENT_VERSION: version = CLIENT_VERSION, CLIENT_CASES = 200 } = process.env;
  // The pinned release gets the same cases each time, so that a change is judged alone.
  const { CLIENT_SEED = version === CLIENT_VERSION ? 1 : randomInt(2 ** 31) } = process.env;
  const folder = packageFile(`node_modules/.cache/client-${version}`);
  const binary = join(folder, `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`);
  await execa(process.execPath, ['scripts/build.js'], { cwd: packageFile('') });
  if (version !== CLIENT_VERSION || !existsSync(binary)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{ "private": true }');
    const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
    await execa('npm', ['install', ...flags, `@anthropic-ai/claude-code@${version}`]);
  }
  console.log(`CLIENT_VERSION=${version} CLIENT_CASES=${CLIENT_CASES} CLIENT_SEED=${CLIENT_SEED}`);
  provide('conformance', { binary, cases: Number(CLIENT_CASES), seed: Number(CLIENT_SEED) });
}
