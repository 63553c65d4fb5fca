import { readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { GENERATED_FOLDERS, generatedFiles } from '../../scripts/generated-files.ts';
import { packageFile } from '../../src/package-files.ts';
import { RULES } from '../../src/rules/index.ts';
import { readSettings } from '../../src/store/settings.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';

const read = (file) => readFileSync(packageFile(file), 'utf8');
const validator = (name) => new Ajv().compile(JSON.parse(generatedFiles()[`schemas/${name}.schema.json`]));

function filesIn(folder) {
  const names = readdirSync(packageFile(folder), { recursive: true }).filter((name) => /\.\w+$/.test(name));
  return names.map((name) => `${folder}/${name}`);
}

test('the rule pages and schemas are current: if not, run `npm run generate`', () => {
  const onDisk = GENERATED_FOLDERS.flatMap(filesIn).map((file) => [file, read(file)]);
  expect(Object.fromEntries(onDisk)).toEqual(generatedFiles());
});

test('the schema and the reader both take the settings of the manual', () => {
  const [, example] = /```json\n(.*?)```/s.exec(read('docs/settings.md'));
  const root = scratchFolder();
  writeFiles(root, { 'hook-selftests.json': example });
  const ruleIds = RULES.map(({ id }) => id);
  expect(readSettings(root, ruleIds).hooks[0].cases).toHaveLength(2);
  expect(validator('settings')(JSON.parse(example))).toBe(true);
});

test('the settings schema takes version 1, and refuses mistakes', () => {
  const isValid = validator('settings');
  expect(isValid(JSON.parse(read('test/store/fixtures/version-1/hook-selftests.json')))).toBe(true);
  const mistakes = [{ ignroe: [] }, { rules: { 'guard/bypas': 'off' } }, { hooks: { a: { cases: [{}] } } }];
  expect(mistakes.filter((settings) => isValid(settings))).toEqual([]);
});

test('the corpus schema takes the shipped packs', () => {
  const isValid = validator('corpus');
  const packs = filesIn('corpus/packs');
  expect(packs.length).toBeGreaterThan(0);
  expect(packs.filter((file) => !isValid(JSON.parse(read(file))))).toEqual([]);
});
