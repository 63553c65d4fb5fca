import { createRequire } from 'node:module';

interface Libraries {
  '@babel/parser': typeof import('@babel/parser');
  '@lezer/python': typeof import('@lezer/python');
  'node:crypto': typeof import('node:crypto');
  yaml: typeof import('yaml');
}

const load = createRequire(import.meta.url);

/** Loads a library on first use. Most projects need none of these, and each would add much to the start-up. */
export function late<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return load(name);
}
