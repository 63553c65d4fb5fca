import * as v from 'valibot';
import { flag, objectOf, record, text } from './shapes.ts';

const rules = v.optional(v.array(v.unknown()));

/** Settings other than `hooks` whose wrong type makes the client ignore the whole file. */
export const OTHER_SETTINGS = v.looseObject({
  disableAllHooks: flag,
  model: text,
  env: v.optional(record),
  cleanupPeriodDays: v.optional(v.number()),
  permissions: v.optional(objectOf({ allow: rules, deny: rules, ask: rules })),
});
