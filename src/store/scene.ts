import { posix } from 'node:path';
import { mapKeys } from 'es-toolkit';
import * as v from 'valibot';
import { beforeField, sceneFields, transcriptField } from '../inputs/input-schema.ts';
import { withHome } from '../inputs/paths.ts';
import type { Setting } from '../inputs/types.ts';
import type { Scene } from '../sandbox/types.ts';
import { closedObject, optional } from '../support/json/validate.ts';

/** A scene as a user describes it: in the settings, to `fire --scene`, and to the library. */
export type DescribedScene = Scene & Omit<Setting, 'scene'>;

export const describedScene = closedObject({
  ...sceneFields,
  transcript: transcriptField,
  before: optional(v.unwrap(beforeField), 'Events that come first. What their hooks write is kept.'),
});

export function settingOf({ transcript, before, ...scene }: DescribedScene): Setting {
  const byPath = (table: Record<string, string>): Record<string, string> =>
    mapKeys(table, (_, path) => withHome(posix.normalize(path)));
  const { files, links } = scene;
  return {
    scene: { ...scene, ...(files && { files: byPath(files) }), ...(links && { links: byPath(links) }) },
    ...(transcript && { transcript }),
    ...(before && { before }),
  };
}
