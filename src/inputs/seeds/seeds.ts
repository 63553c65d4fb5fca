import type { Hook, Project } from '../../discover/types.ts';
import { parseCondition } from '../../protocol/matching/condition.ts';
import { isMcpTool } from '../../protocol/tools.ts';
import { distinct, interleave } from '../../support/lists.ts';
import { fromGlob } from '../../support/patterns/dialect.ts';
import { samplesOf } from '../../support/patterns/samples.ts';
import type { Corpus } from '../corpus/load.ts';
import { plainInput } from '../plain.ts';
import { inputFor, kindsFor, slotsOf, withSubject } from '../subjects.ts';
import type { Input, Subject } from '../types.ts';
import { withFields } from '../variations.ts';
import { type Clue, rankedClues } from './clues.ts';
import { fieldSeeds, inNamedFields } from './fields.ts';
import { type Hints, likelySubjects } from './likely.ts';
import { phrasesOf } from './phrases.ts';
import { mayRefuse } from './signs.ts';
import { studyOf } from './study.ts';

const MAX_TOOLS = 6;
const FILES_FOR_CONTENT = 4;

/** Valid in no language, for hooks that check what was written. */
const BROKEN_TEXT: Subject = { kind: 'content', text: 'if (: {\n' };

export interface Target {
  project: Project;
  hook: Hook;
  event: string;
  tools: string[];
  corpus: Corpus;
}

/** Inputs that a hook may react to, the likeliest first: up to `count` subjects of each kind that it reads. */
export function seedsFor({ hook, project, event, tools, corpus }: Target, count: number): Input[] {
  const { code } = studyOf(hook, project);
  const hints = hintsOf(hook, project);
  const reached = tools.length > 0 ? toolsOfInterest(tools, code) : [undefined];
  // After a write, a hook that can object may read the text from the file.
  const readsFile = event === 'PostToolUse' && reached.some(isWriter) && mayRefuse(code);
  const lists = distinct([...kindsRead(event, reached, code), ...(readsFile ? ['content' as const] : [])]).flatMap(
    (kind) => {
      const able = reached.filter((tool) => kindsFor(event, tool).includes(kind));
      const subjects = likelySubjects(kind, hints, corpus, count);
      // Each subject goes first through one tool, and the tools take turns.
      const inputs = able
        .flatMap((_, round) => subjects.map((one, index) => inputFor(event, able[(index + round) % able.length], one)))
        .flatMap((input) => (input ? inNamedFields(input, code) : []));
      if (kind !== 'content' || !able.some(isWriter)) return [inputs];
      const broken = readsFile ? (inputFor(event, able.find(isWriter), BROKEN_TEXT) ?? []) : [];
      return [interleave([inFiles([broken, inputs].flat(), likelySubjects('path', hints, corpus, count)), inputs])];
    },
  );
  const seeds = interleave([...lists, fieldSeeds(event, reached, hints.clues, code)]);
  const base = plainInput(event, undefined, hook.wiring?.matcher);
  return distinct(tools.length > 0 ? seeds : seeds.map((seed) => withFields(base, seed.fields)));
}

/** What the script looks for must also get past the handler's `if`. */
export function hintsOf(hook: Hook, project: Project): Hints {
  const groups = studyOf(hook, project).groups();
  const clues = rankedClues(groups.flat());
  const phrases = interleave(groups.map(phrasesOf));
  const condition = conditionClue(hook);
  const start = condition?.samples[0];
  if (!condition || !start) return { clues, phrases };
  const parts = interleave([interleave(clues.map(({ samples }) => samples)).map((text) => [text]), phrases]);
  return { clues: [condition, ...clues], phrases: [...parts.map((texts) => [start, ...texts]), ...phrases] };
}

function conditionClue({ wiring }: Hook): Clue | undefined {
  const glob = parseCondition(wiring?.handler.if ?? '').pattern?.replace(/^\.?\/|:\*$/g, '');
  if (!glob) return undefined;
  const pattern = fromGlob(glob.replace(/\/\*+$/, '/'));
  return { pattern, samples: samplesOf(pattern), weight: 4 };
}

/** Of many tools, those that the code names, or else the most usual. */
function toolsOfInterest(tools: string[], code: string): string[] {
  const named = tools.filter((tool) => new RegExp(`["'|(\\s]${tool.replace(/\W/g, '.')}["'|)]`).test(code));
  const usual = tools.slice(0, named.length > 0 && tools.length > MAX_TOOLS ? 1 : 4);
  const chosen = distinct([...usual.filter((tool) => named.includes(tool)), ...named, ...usual]).slice(0, MAX_TOOLS);
  // A notebook's path cannot be the path of an ordinary file, so it is the last resort.
  return chosen.length > 1 ? chosen.filter((tool) => tool !== 'NotebookEdit') : chosen;
}

/** The kinds of subject whose field the code names, or else all. */
function kindsRead(event: string, tools: (string | undefined)[], code: string): Subject['kind'][] {
  const slots = tools.flatMap((tool) =>
    Object.entries(slotsOf(event, tool)).map(([kind, path]) => {
      const [outer, inner] = path.split('.');
      const field = outer === 'tool_input' ? inner : outer;
      return {
        kind: kind as Subject['kind'],
        isRead: isMcpTool(tool ?? '') || new RegExp(`\\b${field}\\b`).test(code),
      };
    }),
  );
  const read = slots.filter(({ isRead }) => isRead);
  return distinct((read.length > 0 ? read : slots).map(({ kind }) => kind));
}

function isWriter(tool: string | undefined): boolean {
  return tool === 'Write' || tool === 'Edit';
}

/** A guard of what is written often looks only in some files. */
function inFiles(inputs: Input[], paths: Subject[]): Input[] {
  const pairs = inputs.flatMap((input, row) =>
    paths
      .slice(0, FILES_FOR_CONTENT)
      .map(({ text }, column) => ({ rank: row + column * 2, input: withSubject(input, text, 'path') })),
  );
  return pairs.sort((one, other) => one.rank - other.rank).map(({ input }) => input);
}
