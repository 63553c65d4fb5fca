import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

// The parser reads the text again for each level, so deeper ones are left closed.
const MAX_SUBSTITUTIONS = 12;

/** Every simple command in source order, those in loops, functions and substitutions too. */
export function simpleCommands(shell: string | SyntaxNode): Command[] {
  return syntaxNodes(shell).filter((node) => node.type === 'Command');
}

/** The tree's nodes, each before its children. */
export function syntaxNodes(shell: string | SyntaxNode): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  const pending = [{ node: typeof shell === 'string' ? parse(shell) : shell, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node } = next;
    const depth = next.depth + Number(node.type.endsWith('Expansion') || node.type === 'ProcessSubstitution');
    nodes.push(node);
    if (depth > MAX_SUBSTITUTIONS) continue;
    for (const child of childrenOf(node).reverse()) pending.push({ node: child, depth });
  }
  return nodes;
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => children.push(child));
  return children;
}
