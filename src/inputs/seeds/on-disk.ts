import { posix } from 'node:path';
import { dirtyFiles } from '../../sandbox/git/dirty-files.ts';
import type { Scene } from '../../sandbox/types.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { staticValue } from '../../support/shell/words.ts';
import { absolutePath } from '../paths.ts';
import { placeFile } from '../payload/place-file.ts';
import { subjectsOf } from '../subjects.ts';
import type { Input, Subject } from '../types.ts';
import { likelySubjects } from './likely.ts';
import { hintsOf, type Target } from './seeds.ts';

const SUSPECT_LINES = 20;
/** Past the usual limits on the size of a file that is read. */
const PADDING = 'This line only makes the file long enough.\n'.repeat(3000);

/** For a hook that searches what has changed: the dirty scene's files hold what it may be looking for. */
export function withSuspectChanges(target: Target): (input: Input) => Input {
  const text = suspectText(target);
  const paths = Object.keys({ ...dirtyFiles.changed, ...dirtyFiles.staged });
  const files = Object.fromEntries(paths.map((path) => [path, text]));
  return (input) => ({ ...input, scene: { dirty: true, files } });
}

/** For a hook that looks at the files that a call names: they exist, and hold what it may be looking for. */
export function withTargets(target: Target): (input: Input) => Input {
  const suspect = suspectText(target);
  return (input) => {
    const text = suspect + (input.fields.tool_name === 'Read' ? PADDING : '');
    const add = (scene: Scene, path: string): Scene => placeFile(scene, path, text, target.project.root);
    const scene = input.fields.tool_name === 'Edit' ? {} : subjectsOf(input).flatMap(pathsNamedBy).reduce(add, {});
    return scene.files ? { ...input, scene } : input;
  };
}

function suspectText({ hook, project, corpus }: Target): string {
  const contents = likelySubjects('content', hintsOf(hook, project), corpus, SUSPECT_LINES);
  return contents.map(({ text }) => text).join('');
}

/** Of a command, the last operand: a file if it has an extension, and else a folder. */
function pathsNamedBy({ kind, text }: Subject): string[] {
  if (kind !== 'command') return kind === 'path' ? [text] : [];
  const operand = simpleCommands(text)[0]?.args.at(-1);
  const name = operand && staticValue(operand);
  if (!name || !/^[\w.][\w./-]*$/.test(name)) return [];
  return [absolutePath(posix.basename(name).includes('.') ? name : `${name}/sample.txt`)];
}
