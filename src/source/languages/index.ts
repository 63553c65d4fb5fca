import type { Language } from '../../discover/types.ts';
import type { Outline, Outliner } from '../outline.ts';
import { outlineJavaScript } from './javascript.ts';
import { outlinePython } from './python.ts';
import { outlineShell } from './shell.ts';

const OUTLINERS: Partial<Record<Language, Outliner>> = {
  shell: outlineShell,
  python: outlinePython,
  javascript: outlineJavaScript,
  typescript: outlineJavaScript,
};

/** Undefined for another language, or a source that does not parse. */
export function outlineOf(language: Language, source: string): Outline | undefined {
  return OUTLINERS[language]?.(source);
}
