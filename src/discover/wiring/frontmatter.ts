import type { JsonPath } from '../../protocol/types.ts';
import { late } from '../../support/system/late.ts';
import type { Document } from './document.ts';

/** The frontmatter of a Markdown file, from its start, if it wires hooks. */
export function hookFrontmatter(source: string): string | undefined {
  const frontmatter = /^\uFEFF?---[ \t]*\r?\n(?:[\s\S]*?\n)??(?=---)/.exec(source)?.[0];
  return frontmatter && /^["']?hooks["']?[ \t]*:/m.test(frontmatter) ? frontmatter : undefined;
}

export function frontmatterDocument(frontmatter: string): Document {
  const { parseDocument } = late('yaml');
  const options = { uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;
  const whole = parseDocument(frontmatter, options);
  // The client forgives loose values under other keys, such as `description: Use when: ...`.
  const document = whole.errors.length === 0 ? whole : parseDocument(hooksOnly(frontmatter), options);
  const offsetOf: Document['offsetOf'] = (path, part) => offsetIn(document.contents, path, part);
  const [error] = document.errors;
  try {
    return { value: document.toJS(), offsetOf, syntaxError: error && invalid(error.pos[0], error) };
  } catch (aliasError) {
    return { value: {}, offsetOf, syntaxError: invalid(0, aliasError as Error) };
  }
}

function invalid(offset: number, { message }: Error): Document['syntaxError'] {
  return { offset, cause: `its frontmatter is not valid YAML (${message})` };
}

/** Blanks the other keys, so that offsets stay. */
function hooksOnly(frontmatter: string): string {
  const entries = frontmatter.split(/^(?=["']?[\w-]+["']?[ \t]*:)/m);
  return entries.map((entry) => (/^["']?hooks\b/.test(entry) ? entry : entry.replace(/./g, ' '))).join('');
}

function offsetIn(node: unknown, [step, ...rest]: JsonPath, part: 'key' | 'value'): number {
  const { isMap, isNode, isScalar, isSeq } = late('yaml');
  const here = (isNode(node) && node.range?.[0]) || 0;
  if (step === undefined) return here;
  if (isSeq(node)) return offsetIn(node.items[Number(step)], rest, part) || here;
  const pair = isMap(node) ? node.items.findLast(({ key }) => isScalar(key) && key.value === step) : undefined;
  if (!pair) return here;
  const inValue = rest.length === 0 && part === 'key' ? 0 : offsetIn(pair.value, rest, part);
  return inValue || offsetIn(pair.key, [], part);
}
