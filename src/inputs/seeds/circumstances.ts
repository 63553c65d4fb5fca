import type { JsonObject } from '../../protocol/types.ts';
import { distinct } from '../../support/lists.ts';
import { PERMISSION_MODES } from '../arbitraries.ts';
import { eventTemplate, toolTemplate } from '../payload/templates.ts';
import type { Input, Setting } from '../types.ts';
import { SUBAGENT, withFields } from '../variations.ts';
import { rankedClues } from './clues.ts';
import { namedScenes, testsForFiles } from './named-scenes.ts';
import { withSuspectChanges, withTargets } from './on-disk.ts';
import type { Target } from './seeds.ts';
import { studyOf } from './study.ts';

const BRANCH = /^(?:master|develop|dev|trunk|staging|prod(?:uction)?|(?:release|hotfix|deploy)[\w/.-]*)$/;
const READS_CHANGES = /\bgit\W+(?:status|diff|ls-files)|porcelain|--cached|--staged/;
const READS_FILES = /\b(?:wc|stat|getsize|st_size|readFileSync|read_text|open)\b|\bgrep\b.*\$\{?\w*(?:file|path)/i;

/** A state in which a silent hook may wake. */
export interface Circumstance {
  place(input: Input): Input;
  /** The hook's code asks about this state. */
  named: boolean;
  /** It holds files or variables that we made up, of which the hook may expect more. */
  invented?: boolean;
}

/** The states worth trying, those that the code names first. */
export function circumstancesFor(target: Target): Circumstance[] {
  const all = [...ofCaller(target), ...ofRepository(target), ...invented(target)];
  return all.sort((one, other) => Number(other.named) - Number(one.named));
}

export function inSetting(setting: Setting, named: boolean): Circumstance {
  return { place: (input) => ({ ...input, ...setting }), named };
}

function ofCaller({ hook, project, event, tools: [tool] }: Target): Circumstance[] {
  const { code } = studyOf(hook, project);
  const reads = (name: string): boolean => new RegExp(`[\\s."'{|]${name}\\b`).test(code);
  const having = (fields: JsonObject, named: boolean): Circumstance => ({
    place: (input) => withFields(input, fields),
    named,
  });
  const { during, fields } = eventTemplate(event);
  const knowsAgents = reads('agent_id') || reads('agent_type');
  const options = (tool ? (toolTemplate(tool).optional ?? []) : []).filter((set) =>
    Object.keys(set).some((key) => key !== 'description' && reads(key)),
  );
  const withOptions = (tool_input: JsonObject): Circumstance => ({
    place: (input) =>
      input.fields.tool_name === tool ? withFields(input, { ...(knowsAgents && SUBAGENT), tool_input }) : input,
    named: true,
  });
  const modes = during === 'turn' || 'permission_mode' in fields ? PERMISSION_MODES : [];
  return [
    ...(tool ? [having(SUBAGENT, knowsAgents)] : []),
    ...options.map(withOptions),
    ...modes.map((mode) => having({ permission_mode: mode }, reads('permission_mode') && reads(mode))),
    ...(during === 'start' ? [] : [inSetting({ transcript: 'long' }, reads('transcript_path'))]),
  ];
}

function ofRepository({ hook, project }: Target): Circumstance[] {
  const { code, groups } = studyOf(hook, project);
  const knowsBranches = /branch|symbolic-ref|abbrev-ref/.test(code);
  const words = knowsBranches ? rankedClues(groups().flat()).flatMap(({ samples }) => samples) : [];
  const branches = distinct(words.filter((word) => BRANCH.test(word)).map((name) => name.replace(/[/.-]$/, '$&1')));
  return [
    inSetting({ scene: { dirty: true } }, READS_CHANGES.test(code)),
    ...['feature/parser', ...branches.slice(0, 2)].map((branch) => inSetting({ scene: { branch } }, knowsBranches)),
    inSetting({ scene: { cwd: 'src' } }, false),
  ];
}

function invented(target: Target): Circumstance[] {
  const { hook, project, event, tools } = target;
  const study = studyOf(hook, project);
  const looksAtTargets =
    tools.length > 0 && !event.startsWith('Post') && (testsForFiles(study.code) || READS_FILES.test(study.code));
  const places = [
    ...namedScenes(study, project.root).map((scene) => inSetting({ scene }, true).place),
    ...(READS_CHANGES.test(study.code) ? [withSuspectChanges(target)] : []),
    ...(looksAtTargets ? [withTargets(target)] : []),
  ];
  return places.map((place) => ({ place, named: true, invented: true }));
}
