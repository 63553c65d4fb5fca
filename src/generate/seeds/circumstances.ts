import { posix } from 'node:path';
import type { JsonObject } from '../../protocol/types.ts';
import type { Scene } from '../../sandbox/types.ts';
import { PERMISSION_MODES } from '../arbitraries.ts';
import { distinct } from '../lists.ts';
import { absolutePath } from '../paths.ts';
import { placeFile } from '../place-file.ts';
import { eventTemplate, sampleText, toolTemplate } from '../templates.ts';
import type { Input } from '../types.ts';
import { SUBAGENT, withFields } from '../variations.ts';
import { rankedClues } from './clues.ts';
import { groupsOf } from './groups.ts';
import type { Source } from './literals/types.ts';
import type { Target } from './seeds.ts';
import { type Study, studyOf } from './study.ts';

const MAX_FILES = 4;
const EXISTS =
  /(?:\[\[?|\btest|&&|\|\|)\s+(?:!\s+)?-[defrs]\s|exists?(?:Sync)?\??\s*\(|\bis_?(?:file|dir)\b|\b(?:statSync|accessSync|os\.Stat)\(|\bFile\.(?:file|directory)\?|\s-[def]\s+["']/i;
const TURNS_OFF =
  /disabl|skip|bypass|allow|override|ignore|warn|(?:\b|_)(?:no|off|ok)(?:\b|_)|\.(?:log|jsonl)$|(?:\b|_)(?:logs?|ask)(?:\b|_)/i;
const SWITCH = /\b(?:[A-Z]+_)*(?:BLOCK|STRICT|ENFORCE|FREEZE|ENABLED?|READ_?ONLY|CI)(?:_[A-Z]+)*\b/g;
const BRANCH = /^(?:master|develop|dev|trunk|staging|prod(?:uction)?|(?:release|hotfix|deploy)[\w/.-]*)$/;

/** A state in which a silent hook may wake. */
export interface Circumstance extends Pick<Input, 'scene' | 'transcript'> {
  fields?: JsonObject;
  /** The hook's code asks about this state. */
  named: boolean;
  /** It holds files or variables that we made up, of which the hook may expect more. */
  invented?: boolean;
}

/** The states worth trying, those that the code names first. */
export function circumstancesFor({ hook, project, event, tools }: Target): Circumstance[] {
  const study = studyOf(hook, project);
  const names = (sign: RegExp): boolean => sign.test(study.code);
  const { during } = eventTemplate(event);
  const isCall = tools.length > 0;
  const caller = isCall && names(/agent_(?:id|type)/) ? SUBAGENT : {};
  const options = distinct(tools.slice(0, 1).flatMap((tool) => toolTemplate(tool).optional ?? []));
  const namedOptions = options.filter((set) => Object.keys(set).some((key) => names(new RegExp(`[."']${key}\\b`))));
  const onBranch = names(/branch|symbolic-ref|abbrev-ref/);
  const all: Circumstance[] = [
    ...namedScenes(study, project.root).map((scene) => ({ scene, named: true, invented: true })),
    ...(isCall ? [{ fields: SUBAGENT, named: names(/agent_(?:id|type)/) }] : []),
    ...namedOptions.map((tool_input) => ({ fields: { ...caller, tool_input }, named: true })),
    { scene: { dirty: true }, named: names(/\bgit\W+(?:status|diff|ls-files)|porcelain|--cached|--staged/) },
    ...['feature/parser', ...(onBranch ? branchesOf(study) : [])].map((branch) => ({
      scene: { branch },
      named: onBranch,
    })),
    ...(during === 'turn' || event.startsWith('UserPrompt') ? PERMISSION_MODES : []).map((mode) => ({
      fields: { permission_mode: mode },
      named: names(/permission_mode/) && names(new RegExp(`\\b${mode}\\b`)),
    })),
    ...(during === 'start' ? [] : [{ transcript: 'long' as const, named: names(/transcript_path/) }]),
    { scene: { cwd: 'src' }, named: false },
  ];
  return all.sort((one, other) => Number(other.named) - Number(one.named));
}

export function inCircumstance(input: Input, { fields = {}, scene, transcript }: Omit<Circumstance, 'named'>): Input {
  return { ...withFields(input, fields), ...(scene && { scene }), ...(transcript && { transcript }) };
}

function branchesOf({ groups }: Study): string[] {
  const words = rankedClues(groups().flat()).flatMap(({ samples }) => samples);
  return distinct(words.filter((word) => BRANCH.test(word)).map((name) => name.replace(/[/.-]$/, '$&1'))).slice(0, 2);
}

/** Scenes with the files whose presence the code tests, and with the variables that seem to switch it on. */
function namedScenes({ sources, code }: Study, root: string): Scene[] {
  const paths = distinct(sources.flatMap(testedPaths)).filter((path) => !TURNS_OFF.test(path));
  const add = (scene: Scene, path: string): Scene => placeFile(scene, absolutePath(path), sampleText(path, 1), root);
  const missing = paths.filter((path) => add({}, path).files).slice(0, MAX_FILES);
  const lines = code.split('\n').filter((line) => /env|\$\{?[A-Z]/i.test(line));
  const switches = distinct(lines.join('\n').match(SWITCH) ?? []).filter(
    (name) => !TURNS_OFF.test(name) && !new RegExp(`^\\s*${name}=(?!.*\\$\\{?${name})`, 'm').test(code),
  );
  const envWith = (value: string): Scene => ({ env: Object.fromEntries(switches.map((name) => [name, value])) });
  const values = switches.length > 0 ? ['true', '1'] : [];
  return distinct([
    ...missing.map((path) => add({}, path)),
    ...(missing.length > 1 ? [missing.reduce(add, {})] : []),
    ...values.map(envWith),
  ]);
}

function testedPaths(source: Source): string[] {
  const tests = source.text.split('\n').filter((line) => EXISTS.test(line) && !/mkdir/.test(line));
  if (tests.length === 0) return [];
  return groupsOf(source).flatMap(({ literals, name, before, after }) => {
    const isItsLine = (test: string): boolean =>
      EXISTS.test(`${before} ${after}`) && test.includes(before) && test.includes(after);
    const use = new RegExp(`(?:[$({,]\\s*|\\/ )${name}\\b(?!\\.\\w+\\()|\\b${name}\\.(?:exists|is_\\w+)\\(`);
    const line = tests.find(isItsLine) ?? tests.find((test) => name && use.test(test));
    const parts = literals.map(({ text }) => text.replace(/^\$\{HOME\}/, '~').replace(/^.*\}\//s, ''));
    if (
      line === undefined ||
      /(?:\.get|require)\($|\[$/.test(before) ||
      !parts.every((part) => /^[\w.~][\w./-]+$/.test(part))
    )
      return [];
    const paths = /join|Path|\/\s*$/.test(before) ? [posix.join(...parts)] : parts;
    return paths.map((path) => (/-d\s|is_?dir/i.test(line) ? `${path}/sample.txt` : path));
  });
}
