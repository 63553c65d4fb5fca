// A line that starts with a star or a slash may also be a pattern of a shell's `case`, as in `*rm*)` or `/*)`.
const COMMENT_LINE = /^[ \t]*(?:#|\/\/|--[ \t]|\/\*+(?=\s|$)|\*(?=[ \t]+[^)|]|\/?\r?$)).*/gm;

/** The source, in any language, with its comment lines left empty. */
export function withoutCommentLines(source: string): string {
  return source.replace(COMMENT_LINE, '');
}
