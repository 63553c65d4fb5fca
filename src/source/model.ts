import { homedir } from 'node:os';
import { kindOf } from '../discover/scripts/language.ts';
import type { Hook, Language, Project, Script } from '../discover/types.ts';
import { isCode, relatedFiles } from '../discover/uses/related.ts';
import { distinct } from '../support/lists.ts';
import { fromBasic } from '../support/patterns/dialect.ts';
import { remembered } from '../support/remember.ts';
import { isTooBigToParse } from '../support/shell/limits.ts';
import { quote } from '../support/shell/quote.ts';
import { displayName } from '../support/system/paths.ts';
import { withoutComments } from '../support/text/comments.ts';
import type { Place } from '../support/text/place.ts';
import { placesIn } from '../support/text/place.ts';
import type { Span } from '../support/text/spans.ts';
import { contains, lineStart } from '../support/text/spans.ts';
import { dataTokens, lineTokens } from './languages/data.ts';
import { outlineOf } from './languages/index.ts';
import { quotedTokens } from './languages/other.ts';
import { spelled } from './mapped-text.ts';
import type { Outline, Token } from './outline.ts';
import { testBlock } from './test-block.ts';

/** Far more than anyone writes by hand. A larger file, such as a bundle, is neither parsed nor traced. */
const MOST_CHARACTERS = 512 * 1024;

/** One text that belongs to a hook: its script, a library, a rule file or its command string. */
export interface SourceFile {
  /** Absolute. Empty for the command string. */
  path: string;
  /** As reports name it. */
  file: string;
  source: string;
  language: Language | 'data';
  /** Undefined where we have no parser for it, or it does not parse. */
  outline?: Outline;
  /** Those of the self-test are left out. */
  tokens: Token[];
  /** The parts that belong to the self-test. */
  test: Span[];
  placeAt(offset: number): Place;
}

/** All that can be read of a hook. */
export interface SourceModel {
  /** The script comes first, and the command string last. */
  files: SourceFile[];
  /** The text of its code, without comment lines. */
  code: string;
  /** Whether this very text is written in it. */
  hasToken(text: string): boolean;
}

const parsed = new WeakMap<Project, Map<string, SourceFile>>();

export const modelOf = remembered((hook: Hook, project: Project): SourceModel => {
  const scripts = distinct(
    [hook.script, ...(hook.wiring?.started.map(({ script }) => script) ?? [])],
    (one) => one?.path,
  );
  const own = scripts.flatMap((script) => (script ? [script, ...relatedFiles(script, project)] : []));
  const files = [...distinct(own, ({ path }) => path).map((one) => sourceFileOf(one, project)), ...commandOf(hook)];
  const texts = new Set(files.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  const code = files.flatMap(({ language, source }) => (language === 'data' ? [] : withoutComments(source))).join('\n');
  return { files, code, hasToken: (text) => texts.has(text) };
});

/** Hooks share their libraries, so each file is parsed once. */
function sourceFileOf(given: { path: string; source: string } | Script, project: Project): SourceFile {
  const { path, source } = given;
  const known = parsed.get(project) ?? new Map<string, SourceFile>();
  parsed.set(project, known);
  const file = 'file' in given ? given.file : displayName(path, project.root, homedir());
  const language = 'language' in given ? given.language : isCode(given) ? kindOf(path, source).language : 'data';
  const made = known.get(path) ?? read({ path, file, source, language, placeAt: placesIn({ file, source }) });
  known.set(path, made);
  return made;
}

function commandOf({ wiring }: Hook): SourceFile[] {
  if (!wiring?.handler.command) return [];
  const { command, args } = wiring.handler;
  return [commandAt(wiring.place, args ? [command, ...args].map(quote).join(' ') : command)];
}

/** Shell code that stands in a wiring file. */
export function commandAt(place: Place, source: string): SourceFile {
  return read({ path: '', file: place.file, source, language: 'shell', placeAt: () => place });
}

function read(text: Omit<SourceFile, 'tokens' | 'test'>): SourceFile {
  const { source, language } = text;
  const unread = { ...text, tokens: [], test: [] };
  if (source.length > MOST_CHARACTERS || (language === 'shell' && isTooBigToParse(source))) return unread;
  try {
    const outline = language === 'data' ? undefined : outlineOf(language, source);
    const test = outline ? testBlock(source, outline) : [];
    const tokens = outline ? tokensOf(outline) : looseTokens(text);
    return { ...text, outline, test, tokens: tokens.filter((token) => !test.some((span) => contains(span, token))) };
  } catch (error) {
    // It is nested too deeply to read.
    if (error instanceof RangeError) return unread;
    throw error;
  }
}

function tokensOf({ literals }: Outline): Token[] {
  return literals.map(({ start, end, chars, dialect }) => {
    const text = spelled(chars);
    return { start, end, text: dialect === 'basic' ? fromBasic(text) : text, isPattern: dialect !== undefined };
  });
}

function looseTokens({ path, source, language }: Pick<SourceFile, 'path' | 'source' | 'language'>): Token[] {
  if (language !== 'data' || /\.(toml|jq|awk)$/.test(path)) return quotedTokens(source);
  return /\.(json|ya?ml)$/.test(path) ? dataTokens(source) : lineTokens(source);
}

export function lineOf({ source }: SourceFile, offset: number): string {
  const end = source.indexOf('\n', offset);
  return source.slice(lineStart(source, offset), end < 0 ? undefined : end).trim();
}
