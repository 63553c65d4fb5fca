import { parseDocument, stringify, visit } from 'yaml';

const LAUNCHER = '(?:npx --yes|npx --no --|yarn run) hook-selftests';

/** What release 0.1.0 wrote. The group is for options that the user has added. */
export const OLD_LINE = new RegExp(`^${LAUNCHER} --changed( [\\w =.-]+)? \\|\\| exit \\$\\?(?:\\r?\\n|$)`, 'm');
export const OLD_COMMAND = new RegExp(`^${LAUNCHER} --changed( [\\w =.-]+)?$`);
export const OLD_ENTRY = new RegExp(
  `^sh -c '${LAUNCHER} \\$\\{GIT_INDEX_FILE:\\+--changed\\}( [\\w =.-]+)? "\\$@"' --$`,
);

/** npx downloads a package that it does not find, and in CI it does not ask first. Anyone could publish this name. */
export function withoutDownloads(text: string): string {
  return text.replace(/\bnpx (?:--yes |-y )?hook-selftests(?![\w./@-])/g, 'npx --no -- hook-selftests');
}

/** Replaces each string of a YAML text that matches `old`, and leaves the rest of the text as it is. */
export function replaceInYaml(text: string, old: RegExp, replacement: (addedOptions: string) => string): string {
  const pieces: string[] = [];
  let done = 0;
  visit(parseDocument(text), {
    Scalar(_, { value, range }) {
      const match = typeof value === 'string' && old.exec(value);
      if (!match || !range) return;
      const written = stringify(replacement(match[1] ?? ''), { lineWidth: 0, defaultStringType: 'QUOTE_SINGLE' });
      // The range of a block scalar takes in its line end.
      const end = text.slice(0, range[1]).trimEnd().length;
      pieces.push(text.slice(done, range[0]), written.trimEnd());
      done = end;
    },
  });
  return pieces.join('') + text.slice(done);
}
