import { createContext, Script } from 'node:vm';
import { memoize } from 'es-toolkit';

/** No sound pattern takes a thousandth of this on the short texts that it is given. */
const LONGEST_MS = 1000;
/** A repeated group with a repeat or a choice in it, on which matching can take for ever. */
const MAY_EXPLODE = /[*+}|][^(]*\)[*+{]|\)\)[*+{]/;

const context = createContext();
const call = new Script('job()');
const exploded = new Set<string>();

const compiled = memoize((key: string): RegExp | undefined => {
  const [flags, ...source] = key.split('/');
  try {
    return new RegExp(source.join('/'), flags);
  } catch {
    return undefined;
  }
});

/** The match of a hook's pattern in a text. None where the pattern is not valid, or has been seen not to end. */
export function matchOf(pattern: string, text: string, flags = ''): RegExpExecArray | undefined {
  const regex = compiled(`${flags.includes('m') ? '' : 's'}${flags}/${pattern}`);
  if (!regex || exploded.has(pattern)) return undefined;
  if (text.length < 24 || !MAY_EXPLODE.test(pattern)) return regex.exec(text) ?? undefined;
  try {
    return (
      call.runInContext(Object.assign(context, { job: () => regex.exec(text) }), { timeout: LONGEST_MS }) ?? undefined
    );
  } catch {
    exploded.add(pattern);
    return undefined;
  }
}

export function matches(pattern: string, text: string, flags = ''): boolean {
  return matchOf(pattern, text, flags) !== undefined;
}
