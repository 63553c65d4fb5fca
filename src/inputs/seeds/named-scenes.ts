import { posix } from 'node:path';
import type { Scene } from '../../sandbox/types.ts';
import { distinct } from '../../support/lists.ts';
import { absolutePath } from '../paths.ts';
import { placeFile } from '../payload/place-file.ts';
import { sampleText } from '../payload/templates.ts';
import { type Group, groupsOf } from './groups.ts';
import type { Source } from './literals/types.ts';
import type { Study } from './study.ts';

const MAX_FILES = 4;
const EXISTS =
  /(?:\[\[?|\btest|&&|\|\|)\s+(?:!\s+)?-[defrs]\s|exists?(?:Sync)?\??\s*\(|\bis_?(?:file|dir)\b|\b(?:statSync|accessSync|os\.Stat)\(|\bFile\.(?:file|directory)\?|\s-[def]\s+["']/i;
const TURNS_OFF =
  /disabl|skip|bypass|allow|override|ignore|warn|(?:\b|_)(?:no|off|ok)(?:\b|_)|\.(?:log|jsonl)$|(?:\b|_)(?:logs?|ask)(?:\b|_)/i;
const SWITCH = /\b(?:[A-Z]+_)*(?:BLOCK|STRICT|ENFORCE|FREEZE|ENABLED?|READ_?ONLY|CI)(?:_[A-Z]+)*\b/g;

/** Scenes with the missing files whose presence the code tests, and with the variables that seem to switch it on. */
export function namedScenes({ sources, code }: Study, root: string): Scene[] {
  const paths = distinct(sources.flatMap(testedPaths)).filter((path) => !TURNS_OFF.test(path));
  const add = (scene: Scene, path: string): Scene => placeFile(scene, absolutePath(path), sampleText(path, 1), root);
  const missing = paths.filter((path) => add({}, path).files).slice(0, MAX_FILES);
  const withFiles = [...missing.map((path) => add({}, path)), missing.reduce(add, {})];
  const switches = switchesOf(code);
  const withSwitches = ['true', '1'].map((value) =>
    switches.length > 0 ? { env: Object.fromEntries(switches.map((name) => [name, value])) } : {},
  );
  return distinct<Scene>([...withFiles, ...withSwitches]).filter(({ files, env }) => files || env);
}

export function testsForFiles(code: string): boolean {
  return EXISTS.test(code);
}

/** Variables that the code reads and does not set itself. */
function switchesOf(code: string): string[] {
  const reading = code.split('\n').filter((line) => /env|\$\{?[A-Z]/i.test(line));
  const isSet = (name: string): boolean => new RegExp(`^\\s*(?:const )?${name} ?=(?!.*\\b${name}\\b)`, 'm').test(code);
  return distinct(reading.join('\n').match(SWITCH) ?? []).filter((name) => !TURNS_OFF.test(name) && !isSet(name));
}

function testedPaths(source: Source): string[] {
  // A folder that the hook makes for itself is no condition.
  const tests = source.text.split('\n').filter((line) => EXISTS.test(line) && !/mkdir/.test(line));
  if (tests.length === 0) return [];
  return groupsOf(source).flatMap((group) => {
    const test = testOf(group, tests);
    return test === undefined
      ? []
      : pathsOf(group).map((path) => (/-d\s|is_?dir/i.test(test) ? `${path}/sample.txt` : path));
  });
}

/** The line that tests for the group's literals, or for the variable that holds them. */
function testOf({ name, before, after }: Group, tests: string[]): string | undefined {
  if (EXISTS.test(`${before} ${after}`)) return tests.find((test) => test.includes(before) && test.includes(after));
  const use = new RegExp(`(?:[$({,]\\s*|/ )${name}\\b(?!\\.\\w+\\()|\\b${name}\\.(?:exists|is_\\w+)\\(`);
  return name && tests.find((test) => use.test(test));
}

function pathsOf({ literals, before }: Group): string[] {
  const isKey = /(?:\.get|require)\($|\w\[$/.test(before);
  const parts = literals.map(({ text }) => text.replace(/^\$\{HOME\}/, '~').replace(/^.*\}\//s, ''));
  if (isKey || !parts.every((part) => /^[\w.~][\w./-]+$/.test(part))) return [];
  return /join|Path|\/\s*$/.test(before) ? [posix.join(...parts)] : parts;
}
