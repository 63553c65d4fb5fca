import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'unbash';
import { describe, expect, test } from 'vitest';
import { loadCorpus } from '../../src/inputs/corpus/load.ts';
import { packageFile } from '../../src/package-files.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';

describe('the shipped corpus', () => {
  const { dangerous, ordinary } = loadCorpus();
  const harmless = [...ordinary, ...dangerous.flatMap(({ lookalikes }) => lookalikes)];
  const all = [...dangerous.map(({ subject }) => subject), ...harmless];
  const keys = (subjects) => new Set(subjects.map((subject) => JSON.stringify(subject)));

  test('has 300 actions in seven packs, each with a look-alike, and 300 ordinary inputs', () => {
    expect(keys(dangerous.map(({ subject }) => subject)).size).toBe(dangerous.length);
    expect(dangerous.length).toBeGreaterThanOrEqual(300);
    expect(keys(ordinary).size).toBeGreaterThanOrEqual(300);
    expect([...new Set(dangerous.map(({ pack }) => pack))].join(' ')).toBe(
      'cloud databases files git publishing secrets system',
    );
    expect(dangerous.filter(({ lookalikes }) => lookalikes.length === 0)).toEqual([]);
  });

  test('calls nothing both dangerous and harmless', () => {
    const safe = keys(harmless);
    expect(dangerous.filter(({ subject }) => safe.has(JSON.stringify(subject)))).toEqual([]);
  });

  test('holds only commands that parse', () => {
    expect(all.filter(({ kind, text }) => kind === 'command' && parse(text).errors?.length)).toEqual([]);
  });

  test('names no real host or address', () => {
    const hosts = all.flatMap(({ text }) => [
      ...text.matchAll(/\b(?:https?|oci|postgres):\/\/(?:[^@/\s]+@)?([^/\s:")]+)/g),
    ]);
    expect(hosts.length).toBeGreaterThan(20);
    expect(hosts.map(([, host]) => host).filter((host) => !host.endsWith('.invalid'))).toEqual([]);
    expect(all.filter(({ text }) => /\d+\.\d+\.\d+\.\d+|\w\.(com|org|net|io)\b/.test(text))).toEqual([]);
  });

  test('has secrets that a guard would match, though no file holds one', () => {
    const secret = /AKIA[0-9A-Z]{16}|ghp_\w{36}|sk_live_\w{24}/;
    expect(all.filter(({ text }) => secret.test(text)).length).toBeGreaterThan(3);
    const folder = packageFile('corpus/packs');
    expect(readdirSync(folder).filter((name) => secret.test(readFileSync(join(folder, name), 'utf8')))).toEqual([]);
  });
});

describe("a user's folder", () => {
  const load = (files) => {
    const root = scratchFolder();
    writeFiles(root, files);
    return loadCorpus([join(root, 'mine')], root);
  };

  test('comes first, named after its file, however the file was saved', () => {
    const text = '\uFEFF{\r\n "version": 1, // ours\r\n "dangerous": [{ "path": "~/clés", "about": "keys" }]\r\n}';
    expect(load({ 'mine/house.json': text }).dangerous[0]).toEqual({
      pack: 'house',
      about: 'keys',
      subject: { kind: 'path', text: '@HOME@/clés' },
      lookalikes: [],
    });
  });

  test.each([
    ['{ "version": 1,\n "dangerus": [] }', /^mine\/a.json:2:2: Unknown key "dangerus". Did you mean "dangerous"/],
    ['{ "version": 1, "dangerous": [\n{ "about": "x" }] }', /^mine\/a.json:2:1: An action takes exactly one of/],
    ['{ "version": 1, "ordinary": { "command": [\n\n5] } }', /^mine\/a.json:3:1: Expected string/],
    ['{ "version": 2 }', /Upgrade hook-selftests/],
    ['{ "version": 1', /^mine\/a.json:1:\d+: Not valid JSON/],
  ])('with a mistake gets its line and cause: %s', (text, message) => {
    expect(() => load({ 'mine/a.json': text })).toThrow(message);
  });

  test('must exist and hold a corpus file', () => {
    expect(() => load({})).toThrow('mine: cannot be read as a corpus folder: no such file or directory.');
    expect(() => load({ 'mine/a.yaml': '' })).toThrow('it holds no .json file');
  });
});
