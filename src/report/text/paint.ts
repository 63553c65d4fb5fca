import { styleText } from 'node:util';
import { inert } from '../../support/text/inert.ts';

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'cyan' | 'green';

/** All text from hooks and users goes through this, which also makes it inert. */
export type Paint = (text: string, style?: Style) => string;

export function painter(colour = false): Paint {
  // Newer releases of Node would otherwise decide for themselves, by stdout.
  const styled = styleText as (style: Style, text: string, options: object) => string;
  return (text, style) => (colour && style ? styled(style, inert(text), { validateStream: false }) : inert(text));
}
