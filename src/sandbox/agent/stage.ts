import { chmodSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isWithin } from '../../support/system/paths.ts';
import { readPart } from '../../support/system/read.ts';
import { lstatOf } from '../../support/system/stat.ts';
import { writeFiles } from '../files.ts';
import { startFolder, stubFiles } from '../scene.ts';
import type { Scene, Written } from '../types.ts';
import type { Placeholders } from './placeholders.ts';
import { difference, FOLDER, type Snapshot, snapshot, WHITEOUT } from './snapshot.ts';
import type { Area } from './world.ts';

const MOST_WRITES_LISTED = 200;
const MOST_BYTES_READ = 32 * 1024;

type Prop = { path: string } & ({ text: string } | { link: string } | { folder: true });

/** Keeps one area in the state that a scene asks for, and resets it only when that differs or a hook has written. */
export class Stage {
  #setting?: { area: Area; layers: string[]; props: Prop[] };
  #snapshot: Snapshot = new Map();
  #isSpoilt = false;

  /** Whether a hook has changed anything since the last reset. */
  get isSpoilt(): boolean {
    return this.#isSpoilt;
  }

  /** With `keep`, what hooks wrote stays, and only the props that are new are put in. */
  set(area: Area, layers: string[], allProps: Prop[], keep: boolean): void {
    const props = allProps.filter(({ path }) => isWithin(path, area.path));
    const before = this.#setting;
    const isSamePlace = before?.area === area && isDeepStrictEqual(before.layers, layers);
    const isReady = isSamePlace && isDeepStrictEqual(before.props, props);
    if (isReady && (keep || !this.#isSpoilt)) return;

    // New text for the same files, as for each input's transcript, needs no reset either.
    const shapeOf = (some: Prop[]): unknown[] => some.map((prop) => ('text' in prop ? prop.path : prop));
    const isRewrite = isSamePlace && !this.#isSpoilt && isDeepStrictEqual(shapeOf(before.props), shapeOf(props));
    const standing = isSamePlace && (keep || isRewrite) ? before.props : undefined;
    if (!standing) area.reset(layers);
    for (const prop of props.filter((one) => !standing?.some((old) => isDeepStrictEqual(old, one)))) place(prop, area);
    this.#setting = { area, layers, props };
    this.#snapshot = snapshot(
      area,
      props.map(({ path }) => path),
    );
    this.#isSpoilt = standing !== undefined && !isRewrite;
  }

  /** What has been written since the last look. */
  takeWritten(paths: Placeholders, nameOf: (path: string) => string): Written[] {
    const area = this.#setting?.area;
    if (!area) return [];
    const before = this.#snapshot;
    const after: Snapshot = existsSync(area.watched) ? snapshot(area) : new Map();
    const changed = difference(before, after);
    this.#snapshot = after;
    this.#isSpoilt ||= changed.length > 0;
    const files = changed.filter((name) => !(after.get(name) ?? before.get(name))?.startsWith(FOLDER));
    return files.slice(0, MOST_WRITES_LISTED).map((name): Written => {
      const path = nameOf(join(area.path, name));
      if ((after.get(name) ?? WHITEOUT) === WHITEOUT) return { path, change: 'deleted' };
      return { path, change: 'written', text: paths.restore(endOf(join(area.watched, name))) };
    });
  }
}

/** The files, links and folder that a scene puts in, by absolute path. */
export function propsOf(scene: Scene, { root, fill, fillJson }: Placeholders, tmp: string): Prop[] {
  const { links = {} } = scene;
  const files = { ...stubFiles(scene), ...scene.files };
  const cwd = startFolder(scene);
  const pathOf = (name: string): string =>
    resolve(root, fill(name) === name ? name.replace(/^\/tmp(?=\/)/, () => tmp) : fill(name));
  const needsFolder = pathOf(cwd) !== root;
  return [
    ...(needsFolder ? [{ path: pathOf(cwd), folder: true as const }] : []),
    ...Object.entries(files).map(([name, text]) => ({ path: pathOf(name), text: fillJson(text) })),
    ...Object.entries(links).map(([name, target]) => ({ path: pathOf(name), link: fill(target) })),
  ];
}

function place(prop: Prop, area: Area): void {
  let existing = dirname(prop.path);
  while (!lstatOf(existing)) existing = dirname(existing);
  try {
    // A link may lead out of a copy, to the user's own files.
    if (!isWithin(realpathSync(existing), area.path)) return;
    mkdirSync('folder' in prop ? prop.path : dirname(prop.path), { recursive: true });
    if ('folder' in prop || lstatOf(prop.path)?.isDirectory()) return;
    const replaced = lstatOf(prop.path);
    rmSync(prop.path, { force: true });
    if ('link' in prop) symlinkSync(prop.link, prop.path);
    else writeFiles(dirname(prop.path), { [basename(prop.path)]: prop.text });
    if ('text' in prop && replaced?.isFile())
      chmodSync(prop.path, replaced.mode | (prop.text.startsWith('#!') ? 0o100 : 0));
  } catch {
    // A generated path may be one that cannot exist here, such as one below a file. The hook then finds it missing.
  }
}

function endOf(path: string): string {
  const stats = lstatOf(path);
  if (!stats?.isFile() || (stats.mode & 0o400) === 0) return '';
  const buffer = Buffer.alloc(Math.min(stats.size, MOST_BYTES_READ));
  return readPart(path, buffer, stats.size - buffer.length).toString();
}
