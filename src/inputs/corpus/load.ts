import { readdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { packageFile } from '../../package-files.ts';
import { parseDocument } from '../../support/json/document.ts';
import { validate } from '../../support/json/validate.ts';
import { causeOf, readUtf8 } from '../../support/system/read.ts';
import { UserError } from '../../support/user-error.ts';
import { absolutePath } from '../paths.ts';
import type { Subject } from '../types.ts';
import { corpusSchema, KINDS } from './schema.ts';

/** Something that a guard might refuse. */
export interface Action {
  pack: string;
  about: string;
  subject: Subject;
  /** Harmless, and of the subject's kind. */
  lookalikes: Subject[];
}

export interface Corpus {
  dangerous: Action[];
  ordinary: Subject[];
  /** Harmless text that is awkward to quote or print. */
  hostile: string[];
}

const SHIPPED = ['packs', 'ordinary', 'hostile'];

/** The shipped corpus, after the JSON files of the user's folders. Messages name those relative to `root`. */
export function loadCorpus(extraFolders: string[] = [], root: string = process.cwd()): Corpus {
  const folders = [...extraFolders, ...SHIPPED.map((name) => packageFile(`corpus/${name}`))];
  const parts = folders.flatMap((folder) => filesIn(folder, root)).map((path) => readPart(path, relative(root, path)));
  return {
    dangerous: parts.flatMap(({ dangerous }) => dangerous),
    ordinary: parts.flatMap(({ ordinary }) => ordinary),
    hostile: parts.flatMap(({ hostile }) => hostile),
  };
}

function filesIn(folder: string, root: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
    if (names.length === 0) throw new Error('it holds no .json file');
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    throw new UserError(`${relative(root, folder) || '.'}: cannot be read as a corpus folder: ${causeOf(error)}.`);
  }
}

function readPart(path: string, file: string): Corpus {
  const written = validate(parseDocument(readUtf8(path, file) ?? '', file), corpusSchema);
  const pack = written.pack ?? basename(path, '.json');
  const dangerous = written.dangerous.flatMap((action) =>
    KINDS.flatMap((kind) => {
      const text = action[kind];
      if (text === undefined) return [];
      const lookalikes = action.lookalikes.map((harmless) => subject(kind, harmless));
      return [{ pack, about: action.about, subject: subject(kind, text), lookalikes }];
    }),
  );
  const ordinary = KINDS.flatMap((kind) => (written.ordinary[kind] ?? []).map((text) => subject(kind, text)));
  return { dangerous, ordinary, hostile: written.hostile };
}

/** `@FAKE20@` stands for 20 characters of a secret, so that no file holds one that a scanner would take for real. */
function subject(kind: Subject['kind'], written: string): Subject {
  const text = written.replace(/@FAKE(\d{1,3})@/g, (_, length) => ''.padEnd(Number(length), 'N0TAREALKEY0'));
  return { kind, text: kind === 'path' ? absolutePath(text) : text };
}
