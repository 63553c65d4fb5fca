import { join } from 'node:path';
import type { Hook } from '../../discover/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { SETTINGS_FILE } from '../../store/settings.ts';
import type { WrittenCase } from '../../store/settings-schema.ts';
import { distinct, groupBy } from '../../support/lists.ts';
import { isWithin } from '../../support/system/paths.ts';
import { readUtf8 } from '../../support/system/read.ts';
import type { Pinned } from '../types.ts';
import { appended } from './append.ts';
import { isKnown, settingsCasesOf, showsAction } from './cases.ts';

/** The settings are committed, and an entry for a hook that a teammate lacks would stop their run. */
export function isShared({ wiring, script }: Hook, root: string): boolean {
  const path = script?.path ?? wiring?.in.path ?? '';
  return isWithin(path, root) && !path.endsWith('settings.local.json');
}

/** Cases in the project's settings, for hooks with no script that can hold a test. Undefined if none could fail. */
export async function pinInSettings(campaigns: Campaign[], root: string): Promise<Pinned | undefined> {
  const path = join(root, SETTINGS_FILE);
  const before = readUtf8(path, SETTINGS_FILE, { keepBom: true });
  const pinned: Pinned = {
    path,
    file: SETTINGS_FILE,
    before,
    source: before ?? '{\n  "version": 1\n}\n',
    added: 0,
    leftOut: [],
    notes: [],
  };
  const idle: string[] = [];
  const byKey = groupBy(campaigns, keyOf);
  for (const same of byKey) {
    const key = keyOf(same[0] as Campaign);
    const found: WrittenCase[] = [];
    for (const campaign of same) found.push(...(await settingsCasesOf(campaign)));
    if (!found.some(showsAction)) {
      idle.push(key);
      continue;
    }
    const cases = distinct(found).filter((one) => !same.some((campaign) => isKnown(one, campaign)));
    if (cases.length > 0) pinned.source = appended(pinned.source, ['hooks', key, 'cases'], cases);
    pinned.added += cases.length;
  }
  const notes = idle.map((key) => `${key} gets no cases: it did nothing that a case could hold it to.`);
  return idle.length < byKey.length ? { ...pinned, notes } : undefined;
}

function keyOf({ hook }: Campaign): string {
  return hook.script?.file ?? hook.id;
}
