import { basename, extname, join } from 'node:path';
import type { Read } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { projectRelative } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import { sampleText } from '../inputs/payload/templates.ts';
import type { Input } from '../inputs/types.ts';
import { lineKey } from '../source/spots.ts';
import { distinct } from '../support/lists.ts';
import { lstatOf, statOf } from '../support/system/stat.ts';
import type { Campaign } from './campaign.ts';
import type { Goal } from './goals.ts';
import { supply, untilReadable } from './goals.ts';
import { programGoals } from './programs.ts';
import { inScene } from './slots.ts';
import { countGoals, repeated } from './state.ts';

// Answers to a hook that asks for a file, a folder or a link.

const MACHINERY =
  /(^|\/)(\.git(\/(HEAD|config|index|refs|objects).*)?|\.gitconfig|settings(\.local)?\.json)$|(^|\/)\.\.\//;
/** What an install makes. A hook that looks for one of the programs in it wants to start that. */
const INSTALLED = /(^|\/)(node_modules|\.?venv|vendor)\//;
const INSTALLED_PROGRAM = /\/(\.?bin|Scripts)\/(?!activate)[^/]+$/;

export function linkGoals(read: Read, { input }: RunResult, { project }: Campaign): Goal[] {
  const name = projectRelative(read.name);
  const isFree = /^[^/@]/.test(name) && !MACHINERY.test(name) && !lstatOf(join(project.root, name));
  return isFree ? [supply(`link ${lineKey(read)}`, () => [inScene(input, { links: { [name]: 'elsewhere' } })])] : [];
}

export function fileGoals(read: Read, result: RunResult, campaign: Campaign): Goal[] {
  const { project, hook, model, setup } = campaign;
  if (read.kind === 'file' && INSTALLED.test(read.name) && INSTALLED_PROGRAM.test(read.name))
    return programGoals({ ...read, argv: [read.name], missing: true, asked: true }, result, campaign);
  const { input, execution, payload } = result;
  const path =
    read.kind === 'folder' ? `${read.name}/sample.txt` : read.name.replaceAll('**/', '').replace(/\*+/g, 'sample');
  const asked = projectRelative(read.name);
  const name = projectRelative(path);
  const isPlaceable = /^(@HOME@\/|\/tmp\/|[^/@])/.test(name) && !MACHINERY.test(name) && name.length < 200;
  const root = hook.wiring?.projectDir ?? project.root;
  const held = Object.keys(stage({ ...input, transcript: 'missing' }, root).scene.files ?? {});
  const overlaps = held.some(
    (other) => `${other}/`.startsWith(`${asked}/`) || `${name}/`.startsWith(`${other}/`) || other === name,
  );
  const own = model.files.find((file) => file.path === join(root, asked));
  if (!isPlaceable || overlaps || (own && own.language !== 'data')) return [];

  const isNamedByCall = JSON.stringify(payload.tool_input ?? {}).includes(basename(path));
  const key = `file ${lineKey(read)} ${name.replace(/\d+/g, '')}`;
  // What the hook keeps for itself must be as it wrote it.
  const kept = execution.written.find((one) => `${one.path}/`.startsWith(`${asked}/`));
  if (kept) return input.before ? [] : [supply(key, () => [repeated(input, 1)]), ...countGoals(kept, result, campaign)];

  const files = (): Input[] => textsFor(name).map((text) => inScene(input, { files: { [name]: text } }));
  const onDisk = read.kind !== 'glob' && !/^[/@]/.test(asked) ? statOf(join(root, asked)) : undefined;
  const takesFile = onDisk?.isFile() || (read.kind === 'folder' && !statOf(join(root, name)));
  // A file may switch the hook off by being there. A link to nothing hides it.
  const hidden = onDisk?.isFile() ? [inScene(input, { links: { [name]: 'nothing' } })] : [];
  // The hook's own rules and settings stay as they are, unless it has never acted with them.
  const others = (): Input[] => {
    const isIdle = campaign.decisions.size === 0;
    return [...(own && !isIdle ? [] : files().slice(0, 1)), ...(isIdle ? hidden : [])];
  };
  if (onDisk) return takesFile && !INSTALLED.test(name) ? [supply(key, others, 'spare')] : [];
  const earlier = (): Input[] =>
    setup.peers
      .writersOf(path)
      .slice(0, 2)
      .map((step) => ({ ...input, before: [...(input.before ?? []), step] }));
  return [...(isNamedByCall ? [] : [supply(`${key} by another hook`, earlier)]), untilReadable(key, result, files)];
}

/** What a made-up file may hold, the likeliest first. */
function textsFor(name: string): string[] {
  if (/\.jsonl?$/.test(name)) return ['{}\n'];
  if (INSTALLED.test(name)) return [''];
  return distinct([extname(name) ? sampleText(name, 1) : '1\n', '{}\n', '1\n']);
}
