import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import type { WiringFile } from '../../discover/types.ts';
import { hookFrontmatter } from '../../discover/wiring/frontmatter.ts';
import { late } from '../../support/system/late.ts';
import { type Span, trimmed } from '../../support/text/spans.ts';

/** A value of JSON or YAML, and where it stands. */
export interface Node extends Span {
  entries?: Entry[];
  items?: Node[];
  /** YAML that is laid out by indentation, and not by brackets. */
  isBlock?: boolean;
}

export interface Entry extends Span {
  name: string;
  key: Span;
  value: Node;
}

export function isYaml({ path }: WiringFile): boolean {
  return path.endsWith('.md');
}

export function treeOf(file: WiringFile): Node | undefined {
  const { source } = file;
  if (isYaml(file)) {
    const { contents } = late('yaml').parseDocument(hookFrontmatter(source) ?? '', { uniqueKeys: false });
    return yamlNode(contents, source);
  }
  const root = parseTree(source.replace(/^\uFEFF/, ' '));
  return root && jsonNode(root);
}

function jsonNode({ type, offset, length, children = [] }: JsonNode): Node {
  const span = { start: offset, end: offset + length };
  if (type === 'array') return { ...span, items: children.map(jsonNode) };
  if (type !== 'object') return span;
  const entries = children.flatMap(({ children: [key, value] = [] }) =>
    key && value ? entryOf(key.value, jsonNode(key), jsonNode(value)) : [],
  );
  return { ...span, entries };
}

/** An alias has no node: an edit there would change its other uses too. */
function yamlNode(node: unknown, source: string): Node | undefined {
  const { isMap, isScalar, isSeq } = late('yaml');
  if (!(isMap(node) || isSeq(node) || isScalar(node)) || !node.range) return undefined;
  const span = trimmed(source, { start: node.range[0], end: node.range[1] });
  if (isScalar(node)) return { ...span, isBlock: node.type?.startsWith('BLOCK') };
  if (isSeq(node)) {
    const items = node.items.map((item) => yamlNode(item, source));
    return { ...span, isBlock: !node.flow, items: items.every((item) => item !== undefined) ? items : undefined };
  }
  const entries = node.items.flatMap((pair) => {
    const [key, value] = [yamlNode(pair.key, source), yamlNode(pair.value, source)];
    return key && value ? entryOf(String(pair.key), key, value) : [];
  });
  return { ...span, isBlock: !node.flow, entries };
}

function entryOf(name: string, key: Span, value: Node): Entry {
  return { name, key, value, start: key.start, end: value.end };
}
