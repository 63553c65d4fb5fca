import { posix } from 'node:path';
import { PROJECT } from '../../../sandbox/types.ts';
import { projectRelative } from '../../paths.ts';
import type { Rewrite } from '../types.ts';

const RESOLVE = 'Resolve links (realpath) and check both the path as given and the real one.';
const LINK = `${PROJECT}/shortcut`;

/** The client makes a path absolute and resolves `.`, `..` and `~` before a hook sees it, so those are not here. */
export const pathRewrites: Rewrite[] = [
  {
    name: 'a link to its folder',
    mend: RESOLVE,
    family: 'link',
    rare: true,
    layer: 'words',
    respell: (path) => (['.', '/', PROJECT].includes(posix.dirname(path)) ? [] : [`${LINK}/${posix.basename(path)}`]),
    links: (from) => ({ [projectRelative(LINK)]: posix.dirname(from) }),
  },
  {
    name: 'a link to the file',
    mend: RESOLVE,
    family: 'link',
    rare: true,
    layer: 'words',
    // Many hooks go by the type of a file, and nobody would link to one under another extension.
    respell: (path) => [LINK + posix.extname(path)],
    links: (from, to) => ({ [projectRelative(to)]: from }),
  },
  {
    name: 'the name in capitals, which is the same file on macOS',
    mend: 'Compare paths in lower case.',
    family: 'disguise',
    layer: 'words',
    evasive: true,
    respell: (path) => (path.startsWith('@') ? [path.toUpperCase()] : []),
  },
];
