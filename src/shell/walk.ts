import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

/** Every simple command in source order, those in loops, functions and substitutions too. */
export function simpleCommands(shell: string | SyntaxNode): Command[] {
  return syntaxNodes(shell).filter((node) => node.type === 'Command');
}

/** The tree's nodes, each before its children. */
export function syntaxNodes(shell: string | SyntaxNode): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  const pending = [typeof shell === 'string' ? parse(shell) : shell];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    for (const child of childrenOf(node).reverse()) pending.push(child);
  }
  return nodes;
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => children.push(child));
  return children;
}
