import type { Hook, Project } from '../../discover/types.ts';
import { parseCondition } from '../../protocol/condition.ts';
import type { Corpus } from '../corpus.ts';
import { distinct, interleave } from '../lists.ts';
import { plainInput } from '../plain.ts';
import { inputFor, kindsFor, withSubject } from '../subjects.ts';
import type { Input, Subject } from '../types.ts';
import { withFields } from '../variations.ts';
import { type Clue, rankedClues } from './clues.ts';
import { complete, isPathLike } from './complete.ts';
import { fromGlob } from './dialect.ts';
import { fieldSeeds, inNamedFields } from './fields.ts';
import { rankByLikeness } from './likeness.ts';
import { samplesOf } from './pattern.ts';
import { phrasesOf } from './phrases.ts';
import { studyOf } from './study.ts';

const MAX_TOOLS = 6;

export interface Target {
  project: Project;
  hook: Hook;
  event: string;
  tools: string[];
  corpus: Corpus;
}

type Kind = Subject['kind'];

/** What the code must name to be looking at a subject of each kind. */
const READS: Record<Kind, RegExp> = {
  command: /command/i,
  path: /path/i,
  content: /content|new_str|new_source|pattern|description/i,
  prompt: /prompt|query|plan|args|subject|question|message|todos|instructions/i,
  url: /ur[il]/i,
  output: /response|output|message|error|summary|delta|transcript/i,
};

/** Up to about `count` inputs that a hook may react to, the likeliest first. */
export function seedsFor(target: Target, count: number): Input[] {
  const { hook, project, event, tools } = target;
  const { code, groups } = studyOf(hook, project);
  const clues = [...conditionClues(hook), ...rankedClues(groups().flat())];
  const phrases = interleave(groups().map(phrasesOf)).slice(0, count);
  const reached = tools.length > 0 ? toolsOfInterest(tools, code) : [undefined];
  const offered = distinct(reached.flatMap((tool) => kindsFor(event, tool)));
  const read = offered.filter((kind) => READS[kind].test(code));
  const subjects = new Map(
    (read.length > 0 ? read : offered).map((kind) => [kind, subjectsOf(kind, clues, phrases, target, count)]),
  );
  const base = plainInput(event, undefined, hook.wiring?.matcher);
  const inputs = [...subjects].map(([kind, ofKind]) => {
    const able = reached.filter((tool) => kindsFor(event, tool).includes(kind));
    // Each subject goes first through one tool, and the tools take turns.
    const rounds = able.map((_, round) =>
      ofKind.map((one, index) => inputFor(event, able[(index + round) % able.length], one)),
    );
    return rounds.flat().flatMap((input) => (input ? inNamedFields(input, code) : []));
  });
  const seeds = interleave([
    ...inputs,
    contentsInFiles(inputs.flat(), subjects),
    fieldSeeds(event, reached, clues, code),
  ]);
  return distinct(seeds.map((seed) => (tools.length > 0 ? seed : withFields(base, seed.fields))));
}

function subjectsOf(kind: Kind, clues: Clue[], phrases: string[][], { corpus }: Target, count: number): Subject[] {
  const packs = distinct(corpus.dangerous.map(({ pack }) => pack));
  const classics = interleave(packs.map((name) => corpus.dangerous.filter(({ pack }) => pack === name)));
  const entries = [...classics.map(({ subject }) => subject), ...corpus.ordinary].filter((one) => one.kind === kind);
  const known = entries.map(({ text }) => text);
  const whole = (parts: string[]): Subject[] => complete(kind, parts, known);
  const byWeight = [3, 2, 1].map((weight) => clues.filter((clue) => clue.weight === weight).slice(0, count));
  const samples = byWeight.map((tier) =>
    interleave(tier.map((clue) => clue.samples))
      .slice(0, count * 2)
      .map((sample) => [sample]),
  );
  // A real entry that holds the text makes a better seed than one that is put together.
  const isNew = (parts: string[]): boolean => !known.some((text) => parts.every((part) => text.includes(part.trim())));
  const composed = (texts: string[][]): Subject[] => interleave(texts.map(whole));
  const likely = interleave([
    rankByLikeness(entries, clues, count),
    samples.flatMap((tier) => composed(tier.filter(isNew))),
    composed(phrases.filter(isNew)),
  ]);
  likely.splice(
    Math.ceil(count / 10),
    0,
    ...composed((samples[0] ?? []).filter((parts) => !isNew(parts))).slice(0, count / 10),
  );
  // The source may hide what the hook knows, so the corpus's classics are mixed in further down.
  const early = Math.ceil(count / 6);
  const rest = interleave([likely.slice(early), entries.slice(0, early)]);
  return distinct([...likely.slice(0, early), ...rest, ...entries]).slice(0, count);
}

/** What the handler's `if` lets through. */
function conditionClues({ wiring }: Hook): Clue[] {
  const { pattern: glob } = parseCondition(wiring?.handler.if ?? '');
  if (!glob) return [];
  const pattern = fromGlob(glob.replace(/^domain:|^\/(?=\/)|^\/(?!\/)|:\*$/g, ''));
  return [{ pattern, samples: samplesOf(pattern), weight: 3 }];
}

/** Of many tools, those that the code names, or else the most usual. */
function toolsOfInterest(tools: string[], code: string): string[] {
  const usual = tools.filter((tool) => tool !== 'NotebookEdit' || tools.length === 1);
  const named = tools.filter((tool) => new RegExp(`["'|(\\s]${tool.replace(/\W/g, '.')}["'|)]`).test(code));
  return distinct([...named, ...usual.slice(0, named.length > 0 && tools.length > MAX_TOOLS ? 1 : 4)]).slice(
    0,
    MAX_TOOLS,
  );
}

/** A guard of what is written often looks only in some files. */
function contentsInFiles(inputs: Input[], subjects: Map<Kind, Subject[]>): Input[] {
  const paths = (subjects.get('path') ?? []).filter(({ text }) => isPathLike(text)).slice(0, 4);
  const writes = inputs.filter(
    ({ fields: { tool_input = {} } }) => 'content' in tool_input || 'new_string' in tool_input,
  );
  const pairs = writes.flatMap((input, row) =>
    paths.map(({ text }, column) => ({ rank: row + column * 2, input: withSubject(input, text, 'path') })),
  );
  return pairs.sort((one, other) => one.rank - other.rank).map(({ input }) => input);
}
