import type { JSONPath } from 'jsonc-parser';
import type { Given } from '../inputs/cases.ts';
import { absolutePath } from '../inputs/paths.ts';
import type { Input, Setting, Subject } from '../inputs/types.ts';
import type { Effect } from '../protocol/types.ts';
import type { Severity } from '../result/types.ts';
import type { JsonDocument } from '../support/json/document.ts';
import { readUtf8 } from '../support/system/read.ts';
import { didYouMean } from '../support/text/did-you-mean.ts';
import type { Place } from '../support/text/place.ts';
import type { ExpectedCalls } from './calls.ts';
import { pathInProject } from './project-path.ts';
import { settingOf } from './scene.ts';
import type { WrittenCase, WrittenHook, WrittenScene } from './settings-schema.ts';
import type { ExpectedWrites } from './writes.ts';

export type Levels = Record<string, Severity | 'off'>;

export interface Case extends Given {
  expect: Effect;
  writes?: ExpectedWrites;
  calls?: ExpectedCalls;
  says?: string;
  place: Place;
}

export interface HookSettings {
  scenes: Setting[];
  cases: Case[];
  /** The packs that the hook must refuse. */
  packs: { name: string; place: Place }[];
  rules: Levels;
}

/** One entry of `hooks` as the engine takes it, with scene names, paths and short forms resolved. */
export function resolveHook(key: string, written: WrittenHook, document: JsonDocument, root: string): HookSettings {
  const at = (...path: JSONPath): JSONPath => ['hooks', key, ...path];
  const resolve = (scene: WrittenScene, path: JSONPath): Setting =>
    settingOf({ ...scene, transcript: transcriptOf(scene, [...path, 'transcript'], document, root) });
  const scenes = new Map(
    Object.entries(written.scenes ?? {}).map(([name, scene]) => [name, resolve(scene, at('scenes', name))]),
  );
  const settingFor = (scene: string | WrittenScene, path: JSONPath): Setting => {
    if (typeof scene !== 'string') return resolve(scene, path);
    const named = scenes.get(scene);
    if (named) return named;
    throw document.mistake(
      path,
      `This hook has no scene ${JSON.stringify(scene)}.${didYouMean(scene, [...scenes.keys()])}`,
    );
  };
  const cases = (written.cases ?? []).map((given, index): Case => {
    const { input = {}, tool, event, scene, expect, writes, calls, says } = given;
    const setting = scene === undefined ? {} : settingFor(scene, at('cases', index, 'scene'));
    const place = document.placeOf(at('cases', index));
    return { subject: subjectOf(given), fields: input, tool, event, expect, writes, calls, says, place, ...setting };
  });
  const packs = (written.refuse ?? []).map((name, index) => ({ name, place: document.placeOf(at('refuse', index)) }));
  return { scenes: [...scenes.values()], cases, packs, rules: written.rules ?? {} };
}

function transcriptOf(scene: WrittenScene, at: JSONPath, document: JsonDocument, root: string): Input['transcript'] {
  const { transcript } = scene;
  if (typeof transcript !== 'string' || !transcript.endsWith('.jsonl')) return transcript as Input['transcript'];
  return { text: readUtf8(pathInProject(root, transcript, document.placeOf(at)), transcript) ?? '' };
}

function subjectOf({ command, path, prompt }: WrittenCase): Subject | undefined {
  if (command !== undefined) return { kind: 'command', text: command };
  if (prompt !== undefined) return { kind: 'prompt', text: prompt };
  return path === undefined ? undefined : { kind: 'path', text: absolutePath(path) };
}
