import { join } from 'node:path';
import ignore from 'ignore';
import type { Hook } from '../discover/types.ts';
import { mistakeAt, readDocument } from '../support/json/document.ts';
import { validate } from '../support/json/validate.ts';
import { didYouMean } from '../support/text/did-you-mean.ts';
import type { Place } from '../support/text/place.ts';
import { UserError } from '../support/user-error.ts';
import { type HookSettings, type Levels, resolveHook } from './hook-settings.ts';
import { pathInProject } from './project-path.ts';
import { settingsSchema } from './settings-schema.ts';

export const SETTINGS_FILE = 'hook-selftests.json';

type PathTest = (file: string) => boolean;

interface HookEntry extends HookSettings {
  key: string;
  matches: PathTest;
  place: Place;
}

export interface Settings {
  /** Takes a path relative to the project. */
  ignores: PathTest;
  rules: Levels;
  /** Absolute folders. */
  corpus: string[];
  hooks: HookEntry[];
}

/** The project's settings, or the defaults where it has none. With `ruleIds`, any other rule is a mistake. */
export function readSettings(root: string, ruleIds?: readonly string[]): Settings {
  const document = readDocument(join(root, SETTINGS_FILE), SETTINGS_FILE);
  if (!document) return { ignores: () => false, rules: {}, corpus: [], hooks: [] };
  const { ignore: ignored = [], rules = {}, corpus = [], hooks = {} } = validate(document, settingsSchema(ruleIds));
  return {
    ignores: pathTest(ignored),
    rules,
    corpus: corpus.map((folder, index) => pathInProject(root, folder, document.placeOf(['corpus', index]))),
    hooks: Object.entries(hooks).map(([key, written]) => ({
      key,
      matches: pathTest([key]),
      place: document.placeOf(['hooks', key]),
      ...resolveHook(key, written, document, root),
    })),
  };
}

/** A mistake in settings or in a baseline starts with the file's name, which several projects share. */
export function inFolder<T>(folder: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${folder}/${error.message}`) : error;
  }
}

/** All the entries that name this hook, added up. Of two levels for a rule, the later wins. */
export function settingsFor(settings: Settings, hook: Hook): HookSettings {
  const entries = settings.hooks.filter((entry) => names(entry, hook));
  const event = hook.wiring?.event;
  return {
    scenes: entries.flatMap(({ scenes }) => scenes),
    cases: entries.flatMap(({ cases }) => cases).filter((given) => !event || (given.event ?? event) === event),
    packs: entries.flatMap(({ packs }) => packs),
    rules: Object.assign({}, settings.rules, ...entries.map(({ rules }) => rules)),
  };
}

export function isIgnored({ ignores }: Settings, { script, wiring }: Hook): boolean {
  return [script?.file, wiring?.in.file].some((file) => file && ignores(file));
}

/** Refuses an entry or a case that reaches none of the project's hooks, since it would seem to pass. */
export function refuseStrayEntries(settings: Settings, allHooks: Hook[], hint?: string): void {
  for (const entry of settings.hooks) {
    const named = allHooks.filter((hook) => names(entry, hook));
    if (named.length === 0) {
      const known = allHooks.flatMap(({ id, script }) => (script ? [script.file, id] : [id]));
      const advice = hint ? ` ${hint}` : didYouMean(entry.key, known);
      throw mistakeAt(entry.place, `${JSON.stringify(entry.key)} names no hook.${advice}`);
    }
    const stray = entry.cases.find(
      ({ event }) => event && named.every(({ wiring }) => wiring && wiring.event !== event),
    );
    if (stray) throw mistakeAt(stray.place, `This hook is not wired to ${JSON.stringify(stray.event)}.`);
  }
}

function names({ key, matches }: HookEntry, { id, script }: Hook): boolean {
  return key === id || (script !== undefined && (key === script.file || matches(script.file)));
}

function pathTest(patterns: string[]): PathTest {
  const matcher = ignore({ ignorecase: false }).add(patterns.map((pattern) => pattern.replace(/^\.\//, '/')));
  return (file) => ignore.isPathValid(file) && matcher.ignores(file);
}
