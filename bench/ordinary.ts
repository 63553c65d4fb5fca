// npx tsx bench/ordinary.ts FOLDER [SET]
// FOLDER holds a checkout of each repository of ordinary/repositories.tsv, named OWNER+NAME, with nothing installed.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import type { Report } from '../src/result/types.ts';
import { BIN, env, scratch } from './measure.ts';

const [folder = '.', wanted] = process.argv.slice(2);
const home = join(scratch, 'home');
mkdirSync(home);

const labels = new Map(rowsOf('labels').map((row) => [row.slice(0, 4).join('\t'), row[4]]));
const counts = new Map<string, number>();
const seen = new Set<string>();

for (const [set, repository = '', commit] of rowsOf('repositories')) {
  if (wanted && set !== wanted) continue;
  const cwd = join(folder, repository.replace('/', '+'));
  if (!existsSync(cwd)) {
    console.log(`${repository}: no checkout, left out`);
    continue;
  }
  if (execaSync('git', ['rev-parse', 'HEAD'], { cwd }).stdout !== commit)
    console.log(`${repository}: the labels are for ${commit}`);
  for (const { severity, rule, cause, file, line } of reportOn(cwd).findings) {
    if (severity === 'note') continue;
    const key = [repository, `${file}:${line}`, rule, cause].join('\t');
    // A script that is wired in several places may give one finding several times.
    const label = seen.has(key) ? 'noise' : (labels.get(key) ?? 'unlabelled');
    seen.add(key);
    if (label === 'unlabelled') console.log(`${key}\tunlabelled`);
    const row = `${set} | ${severity} | ${label}`;
    counts.set(row, (counts.get(row) ?? 0) + 1);
  }
}
console.log('\n| set | level | label | findings |\n|---|---|---|---|');
for (const [row, count] of [...counts].sort()) console.log(`| ${row} | ${count} |`);

function rowsOf(name: string): string[][] {
  const text = readFileSync(new URL(`ordinary/${name}.tsv`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split('\t'));
}

function reportOn(cwd: string): Report {
  const options = { cwd, env: { ...env, HOME: home }, extendEnv: false, reject: false };
  return JSON.parse(execaSync(process.execPath, [BIN, '--format', 'json'], options).stdout);
}
