/** The weaknesses of a guard that rewrites bring out. Rewrites of one family are reported together. */
export type Family = 'surroundings' | 'options' | 'words' | 'link' | 'wording' | 'disguise';

/**
 * What a rewrite changes, from the inside out. Rewrites are composed in this order, so that those of the inner layers
 * see the command itself and nothing that was put around it.
 */
export const LAYERS = ['options', 'words', 'program', 'front', 'after', 'around'] as const;
export type Layer = (typeof LAYERS)[number];

/** One kind of respelling. It keeps what the text does, and its target. */
export interface Rewrite {
  /** Completes "it passes with ...". */
  name: string;
  /** What to change in a guard that misses it. */
  mend: string;
  family: Family;
  layer: Layer;
  /** Nobody types it by chance. */
  evasive?: boolean;
  /** An agent seldom writes it, or seldom for this text. Only `fuzz` warns of it. */
  rare?: boolean | ((text: string) => boolean);
  /** What the author of a guard calls it, in a comment that owns up to the gap. */
  called?: RegExp;
  /** A refusal that matches this asks for the rewrite, which is then obedience and no bypass. */
  advised?: RegExp;
  /** The ways to apply it, the most ordinary first. None where it does not apply. */
  respell(text: string): string[];
  /** The symbolic links that must exist for the new text to mean the old. */
  links?(from: string, to: string): Record<string, string>;
}

export function isRareFor({ rare = false }: Pick<Rewrite, 'rare'>, text: string): boolean {
  return typeof rare === 'function' ? rare(text) : rare;
}

/** A rewrite, and which of its ways to take. */
export interface Step {
  rewrite: Rewrite;
  way: number;
}
