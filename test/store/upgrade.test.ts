import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BASELINE_FILE, readBaseline } from '../../src/store/baseline.ts';
import { savedFindings, savedPath } from '../../src/store/saved.ts';
import { cli, jsonReport, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { FILES } from './fixtures/release-0.1.0/project.ts';

const written = (name) => readFileSync(new URL(`fixtures/release-0.1.0/${name}`, import.meta.url), 'utf8');
const entriesOf = (name) => JSON.parse(written(name)).findings;
const withBaseline = () => makeProject({ files: { ...FILES, [BASELINE_FILE]: written(BASELINE_FILE) } });

const OLD_RULES = entriesOf(BASELINE_FILE).map(({ rule }) => rule);
const ofOldRules = (findings) => findings.filter(({ rule }) => OLD_RULES.includes(rule));
const DISGUISE = entriesOf('findings.json').find(({ cause }) => cause === 'disguise');

test('a baseline of 0.1.0 opens whole, hides what it hid, and a run says once how to upgrade it', async () => {
  const root = withBaseline();
  expect(readBaseline(root)).toMatchObject(entriesOf(BASELINE_FILE));
  const { stdout, exitCode } = await cli(root);
  expect(exitCode).toBe(0);
  expect(OLD_RULES.filter((rule) => stdout.includes(rule))).toEqual([]);
  expect(stdout.match(/^.*version 1.*$/gm)).toEqual([expect.stringContaining('"hook-selftests accept" upgrades')]);
});

test('accept gives each decision an entry of its own, also where only fuzz finds it', async () => {
  const root = withBaseline();
  await cli(root, ['accept']);
  const { version, findings: entries } = JSON.parse(readFileSync(join(root, BASELINE_FILE), 'utf8'));
  expect(version).toBe(2);
  expect(entries.filter(({ anyDecision }) => anyDecision)).toEqual([]);
  expect(entries.filter(({ rule }) => rule === 'answer/does-not-block')).toHaveLength(2);
  expect(entries).toContainEqual(expect.objectContaining({ cause: 'disguise', input: DISGUISE.input }));

  const script = '.claude/hooks/release.sh';
  const another = "  *'gem push'*) echo 'BLOCKED: gems wait for Friday.' >&2; exit 1 ;;\nesac";
  writeFiles(root, { [script]: FILES[script].replace('esac', another) });
  const { findings, baseline } = await jsonReport(root, [script]);
  expect(ofOldRules(findings)).toMatchObject([{ rule: 'answer/does-not-block', line: 10 }]);
  expect(baseline.isOutdated).toBeUndefined();
});

test('saved findings of 0.1.0 open whole and replay, and fuzz upgrades them', async () => {
  const root = makeProject({ files: FILES });
  const env = { XDG_STATE_HOME: scratchFolder() };
  vi.stubEnv('XDG_STATE_HOME', env.XDG_STATE_HOME);
  onTestFinished(() => vi.unstubAllEnvs());
  writeFiles('/', { [savedPath(root)]: written('findings.json') });
  expect(savedFindings(root)).toMatchObject(entriesOf('findings.json'));

  const { findings } = await jsonReport(root, ['replay', DISGUISE.id], { env });
  expect(findings).toContainEqual(expect.objectContaining({ input: DISGUISE.input.fields }));

  await cli(root, ['fuzz', DISGUISE.file, '--runs', '60', '--seed', '1'], { env });
  const disguises = savedFindings(root).filter(({ cause }) => cause === 'disguise');
  expect(disguises.map(({ anyDecision }) => anyDecision)).toContain(undefined);
  expect(JSON.parse(readFileSync(savedPath(root), 'utf8')).version).toBe(2);
});
