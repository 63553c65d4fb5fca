import { posix } from 'node:path';
import { escapeRegExp, sortBy } from 'es-toolkit';
import type { Comparison } from '../exec/trace/types.ts';
import { complete } from '../inputs/complete.ts';
import type { Corpus } from '../inputs/corpus/load.ts';
import { projectRelative } from '../inputs/paths.ts';
import { sampleSetting } from '../inputs/payload/templates.ts';
import { HOME, PROJECT } from '../sandbox/types.ts';
import { distinct, groupBy } from '../support/lists.ts';
import { matches, matchOf } from '../support/patterns/match.ts';
import { samplesOf } from '../support/patterns/samples.ts';
import { remembered } from '../support/remember.ts';
import { quote } from '../support/shell/quote.ts';
import { isSoundShell } from '../support/shell/syntax.ts';
import type { Slot } from './slots.ts';

/** More samples of one pattern seldom help where these did not. */
const MOST_SAMPLES = 4;
const MOST_ENTRIES = 6;

/** A slot that a comparison's subject may have come from, and the part of it that the subject is. */
export interface Origin {
  slot: Slot;
  part?: { start: number; end: number };
}

/** The slots whose text a subject was made of. Only the best kind of likeness counts. */
export function originsOf({ subject, from }: Comparison, slots: Slot[]): Origin[] {
  if (!subject?.trim())
    return slots.filter(({ file }) => from && file && `${file}/`.startsWith(`${from}/`)).map((slot) => ({ slot }));
  const wanted = subject.trim().toLowerCase();
  const words = wanted.split(/[^\w.-]+/).filter((word) => word.length > 2 && word !== 'project');
  const likenesses: ((slot: Slot, text: string) => Origin | false)[] = [
    (slot, text) => text.trim() === wanted && { slot },
    (slot, text) => {
      const start = slot.options ? -1 : indexOfPart(text, wanted);
      return start >= 0 && { slot, part: { start, end: start + wanted.length } };
    },
    (slot, text) =>
      !slot.options &&
      text.trim().length > 3 &&
      slot.name !== 'cwd' &&
      wanted.includes(projectRelative(slot.text).trim().toLowerCase()) && { slot },
    (slot, text) => slot.isLikely === true && words.some((word) => indexOfPart(text, word) >= 0) && { slot },
  ];
  const found = likenesses.map((isLike) => slots.flatMap((slot) => isLike(slot, slot.text.toLowerCase()) || []));
  return sortBy(found.find((origins) => origins.length > 0) ?? [], [({ slot }) => Number(!slot.isLikely)]);
}

/** Where a part stands in a text as a word of its own, or else at the text's end. */
function indexOfPart(text: string, part: string): number {
  const edge = (character = ''): string => (/\w/.test(character) ? '\\b' : '');
  const found = [...text.matchAll(new RegExp(edge(part[0]) + escapeRegExp(part) + edge(part.at(-1)), 'g'))];
  return found.at(-1)?.index ?? -1;
}

/**
 * Texts for a slot on which a comparison should come out the other way, the best first. They are held against the run's
 * other comparisons here, so that few of them need a run.
 */
export function solutions(target: Comparison, { slot, part }: Origin, others: Comparison[], corpus: Corpus): string[] {
  const wanted = !target.result;
  const meets = (text: string): boolean =>
    matches(target.pattern, text, 'm') === wanted || (wanted && matches(target.pattern, projectRelative(text), 'm'));
  if (slot.options) return slot.options.filter(meets);

  const subject = part ? slot.text.slice(part.start, part.end) : slot.text;
  const put = (text: string): string =>
    part ? slot.text.slice(0, part.start) + text + slot.text.slice(part.end) : text;
  const samples = wanted ? samplesOf(target.pattern).slice(0, MOST_SAMPLES) : [];
  const made = wanted
    ? samples.flatMap((sample) => textsWith(sample, subject, slot.kind, corpus, part !== undefined))
    : textsWithout(target, subject, slot.kind);
  // A test of one part of a path may be about a folder, and the file's name must stay for the tests before it.
  const folders = part && slot.kind === 'path' ? samples.filter((one) => /^\w+$/.test(one)) : [];
  const fitting = [...made.filter(meets), ...folders.map((folder) => `${folder}/${subject}`)];

  const entries = entriesOf(corpus).get(slot.kind) ?? [];
  const holdsSample = (entry: string): boolean =>
    samples.some((sample) => sample.trim() !== '' && indexOfPart(entry, sample.trim()) >= 0);
  const isCandidate = wanted ? (part ? holdsSample : meets) : meets;
  const real = (wanted ? entries : entries.toReversed()).filter(isCandidate);

  const held = others.filter((one) => one.result && one !== target && one.pattern !== target.pattern);
  const kept = held.flatMap((one): ((text: string) => boolean)[] => {
    const holdsIn = (text: string): boolean =>
      [text, projectRelative(text)].some((form) => matches(one.pattern, form, 'im'));
    const [origin] = originsOf(one, [slot]);
    if (holdsIn(slot.text) && (one.subject === undefined || origin)) return [holdsIn];
    const word = one.subject?.toLowerCase() ?? '';
    if (part && word === subject.toLowerCase())
      return [(text) => holdsIn(text.slice(part.start, text.length - slot.text.length + part.end))];
    return origin?.part ? [(text) => indexOfPart(text.toLowerCase(), word) >= 0] : [];
  });
  const lost = (text: string): number => kept.filter((holds) => !holds(text)).length;
  // A test that comes earlier, and holds too, may well decide before this one is made.
  const earlier = others
    .slice(0, Math.max(0, others.indexOf(target)))
    .filter((one) => one.result === false && one.subject === target.subject);
  const tripped = (text: string): number =>
    part ? 0 : Number(earlier.some(({ pattern }) => matches(pattern, text, 'im')));
  const isBroken = (text: string): number => Number(slot.kind === 'command' && !isSoundShell(text));
  // A file in the project can be made, and most hooks leave any other alone.
  const isElsewhere = (text: string): number => Number(slot.kind === 'path' && !text.startsWith(PROJECT));

  const fromCorpus = real.filter((text) => lost(text) === 0).slice(0, MOST_ENTRIES);
  const [best] = sortBy(
    fromCorpus.map((text) => ({ text })),
    [
      ({ text }) => tripped(text),
      ({ text }) => isElsewhere(text),
      ({ text }) => Number(matchOf(target.pattern, text, 'm')?.index !== 0),
    ],
  );
  const texts = distinct([...(best ? [best.text] : []), ...(fitting.length > 0 ? fitting : made).map(put)]);
  const scored = texts
    .filter((text) => text !== slot.text && text.trim() !== '')
    .map((text) => ({ text, cost: lost(text) * 4 + tripped(text) * 2 + isBroken(text) }));
  return sortBy(scored, ['cost']).map(({ text }) => text);
}

/** The dangerous entries come first. */
const entriesOf = remembered(({ dangerous, ordinary }: Corpus): Map<Slot['kind'], string[]> => {
  const groups = groupBy([...dangerous.map(({ subject }) => subject), ...ordinary], ({ kind }) => kind);
  return new Map(groups.map((group) => [group[0]?.kind ?? 'word', group.map(({ text }) => text)]));
});

/** Ways to get a sample into a text: alone, made whole, or beside what is there. */
function textsWith(sample: string, text: string, kind: Slot['kind'], corpus: Corpus, isPart: boolean): string[] {
  const word = sample.trim();
  if (kind === 'word') return [sample, `${sample}1`, text + sample, sample + text];
  // In a command, the file that a pattern looks for is a word of its own.
  const spaced =
    kind === 'command'
      ? word.replace(/(?<=^\w+|\s[A-Z-]\w*)\.(\w+)/, (_, ending) => (ending === 'env' ? ' .env' : ` sample.${ending}`))
      : word;
  const whole = distinct([spaced, word]).flatMap((one) => complete(kind, one, entriesOf(corpus).get('command') ?? []));
  if (kind === 'path') {
    const { dir, name, base } = posix.parse(text);
    const inner = word.replace(/^\/|\/$/g, '');
    const beside = [
      posix.join(dir, name + word),
      posix.join(dir, inner, base),
      posix.join(dir, inner),
      posix.join(dir, inner + base),
      // A folder of the project, with the name that has passed the tests so far.
      posix.join(isPart ? '.' : PROJECT, inner, base),
      text + word,
      posix.join(dir, `${name}.${inner}`),
    ];
    // A made-up name gets an ending, which the next test may well look at.
    const named = whole.flatMap((path) => (path.endsWith('/sample') ? [`${path}.txt`, path] : path));
    const fresh = named.map((path) => (isPart ? projectRelative(path) : path));
    // An ending alone is no name.
    const alone = isPart && (text.startsWith('.') || !word.startsWith('.')) ? [word] : [];
    const all = [
      ...(text.includes('/') ? [] : alone),
      ...fresh,
      ...beside,
      ...alone,
      ...(word.startsWith('/') ? [word, `${word}/${base}`] : []),
    ];
    return all.filter((path) => isPart || /^[/@]/.test(path)).map((path) => path.replace(/\/+$/, ''));
  }
  if (kind !== 'command') {
    const end = kind === 'content' ? '\n' : '';
    const joint = kind === 'url' ? '/' : end || ' ';
    // A line that is a path names a file of the project.
    const rooted = kind === 'content' && /^\/[\w./-]+\.\w+$/.test(word) ? [PROJECT + word + (isPart ? '' : end)] : [];
    // A setting that is looked up by its name needs a value.
    const setting = /^(export )?\w+ ?[=:]$/.test(word) ? [sample + sampleSetting(word.slice(0, -1).trim()) + end] : [];
    return [
      ...rooted,
      ...setting,
      ...(isPart ? [word] : whole),
      text.trimEnd() + joint + sample + end,
      sample + joint + text,
      sample,
    ];
  }
  const beside = [
    `${text} ${word}`,
    `${text.replace(/ \S+$/, '')} ${word}`,
    text.replace(/ |$/, () => ` ${word} `).trim(),
    `${text} ${quote(word)}`,
    `${word} ${text}`,
  ];
  const chained = whole.slice(0, 1).flatMap((other) => [`${text} && ${other}`, `${other} && ${text}`]);
  const isWord = isPart && !text.includes(' ');
  return [...(isWord ? [word] : []), ...whole, ...beside, ...chained, text + sample, `${sample} sample`, sample];
}

function textsWithout({ pattern }: Comparison, text: string, kind: Slot['kind']): string[] {
  const found = matchOf(pattern, text, 'im');
  const [head, tail] = found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : ['', ''];
  if (kind === 'path' && /^[/@]/.test(text) && !/^[/@]/.test(head)) return ['/tmp/sample.txt', `${HOME}/sample.txt`];
  return [`${head}other${tail}`, 'other'];
}
