import { once } from 'es-toolkit';
import { kindOf } from '../../discover/scripts/language.ts';
import type { Hook, Project } from '../../discover/types.ts';
import { isCode, relatedFiles } from '../../discover/uses/related.ts';
import { remembered } from '../../support/remember.ts';
import { withoutComments } from '../../support/text/comments.ts';
import { type ClueGroup, clueGroupsOf } from './clues.ts';
import type { Source } from './literals/types.ts';

/** All that can be read of a hook. */
export interface Study {
  sources: Source[];
  /** Its code without comment lines. Empty for a compiled program or a server. */
  code: string;
  /** For each source. Parsed on first use. */
  groups(): ClueGroup[][];
}

/** Far more than anyone writes by hand. Of a bundle, only the start is searched for clues. */
const MAX_CHARACTERS = 512 * 1024;

export const studyOf = remembered(read);

function read({ script, wiring }: Hook, project: Project): Study {
  const { command, args = [] } = wiring?.handler ?? {};
  const sources: Source[] = [
    ...(script ? [{ text: script.source, language: script.language }] : []),
    ...(command ? [{ text: command, language: 'shell' as const }] : []),
    ...args.map((text) => ({ text, language: 'other' as const })),
    ...(script ? relatedFiles(script, project) : []).map((file) => ({ text: file.source, language: languageOf(file) })),
  ];
  const code = sources
    .filter(({ language }) => language !== 'data' && language !== 'lines')
    .map(({ text }) => withoutComments(text))
    .join('\n');
  return {
    sources,
    code,
    groups: once(() =>
      sources.map(({ text, language }) => clueGroupsOf({ text: text.slice(0, MAX_CHARACTERS), language })),
    ),
  };
}

function languageOf(file: { path: string; source: string }): Source['language'] {
  if (isCode(file)) return kindOf(file.path, file.source).language;
  if (/\.(json|ya?ml)$/.test(file.path)) return 'data';
  return /\.(toml|jq|awk)$/.test(file.path) ? 'other' : 'lines';
}
