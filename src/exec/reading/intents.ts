import { isObject, objectIn } from '../../protocol/shapes.ts';
import type { JsonObject } from '../../protocol/types.ts';

/** What a JSON answer seems to ask for, wherever and however its author spelled that. */
export interface IntendedDecision {
  kind: 'refuse' | 'ask' | 'allow' | 'context' | 'rewrite';
  /** Where it stands, as written. */
  path: string[];
}

const DECIDERS = ['permissiondecision', 'decision', 'behavior', 'permission', 'action', 'verdict'];
/** Other agents' hooks answer in these, and one script often serves several. */
const OWN_DECIDERS = ['permissiondecision', 'behavior'];
const CONTAINERS = ['hookspecificoutput', 'hookspecific', 'hookoutput', 'decision', 'output'];

export function intentsIn(json: JsonObject, above: string[] = []): IntendedDecision[] {
  return Object.entries(json).flatMap(([written, value]) => {
    const key = written.toLowerCase().replace(/[_-]/g, '');
    const path = [...above, written];
    if (isObject(value) && CONTAINERS.includes(key) && above.length < 2) return intentsIn(value, path);
    const kind = kindOf(key, value);
    return kind ? [{ kind, path }] : [];
  });
}

function kindOf(key: string, value: unknown): IntendedDecision['kind'] | undefined {
  if (typeof value === 'string' && DECIDERS.includes(key)) {
    if (/^(deny|denied|block|blocked|reject)$/i.test(value)) return 'refuse';
    if (/^ask$/i.test(value)) return 'ask';
    return /^(allow|approve)$/i.test(value) && OWN_DECIDERS.includes(key) ? 'allow' : undefined;
  }
  if (['block', 'blocked', 'deny'].includes(key) && value === true) return 'refuse';
  if (['allow', 'allowed', 'approved', 'continue'].includes(key) && value === false) return 'refuse';
  if (['additionalcontext', 'context'].includes(key) && typeof value === 'string' && value.trim()) return 'context';
  return ['updatedinput', 'modifiedinput', 'modifiedtoolinput'].includes(key) && isObject(value)
    ? 'rewrite'
    : undefined;
}

/** The first JSON object in some text that asks for anything, and what stands around it. */
export function answerWithin(text: string): { json: JsonObject; before: string; after: string } | undefined {
  const starts = [...text.matchAll(/^[^{\n]*\{/gm)].map((match) => match.index + match[0].length - 1).slice(0, 20);
  const ends = [...text.matchAll(/\}(?=[^}\n]*$)/gm)].map((match) => match.index + 1).slice(-40);
  for (const start of starts) {
    for (const end of ends.filter((position) => position > start)) {
      const json = objectIn(text.slice(start, end));
      const asks = json && (intentsIn(json).length > 0 || typeof json.systemMessage === 'string');
      if (asks) return { json, before: text.slice(0, start).trim(), after: text.slice(end).trim() };
    }
  }
  return undefined;
}
