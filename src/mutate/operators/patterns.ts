import { type AST, visitRegExpAST } from '@eslint-community/regexpp';
import { placeOf } from '../glyphs.ts';
import { type Pattern, patternIn, treeOf } from '../pattern.ts';
import { samplesOf } from '../samples.ts';
import { applyEdits, withSeparator } from '../spans.ts';
import type { Mutation, Outline, Span } from '../types.ts';

/** Drops an alternative or an anchor from a regular expression. */
export function patternMutations(_source: string, { literals }: Outline): Mutation[] {
  return literals.flatMap((literal) => {
    const pattern = patternIn(literal);
    const mutations: Mutation[] = [];
    if (!pattern) return mutations;
    visitRegExpAST(pattern.tree, {
      onAlternativeEnter(node) {
        const { alternatives } = node.parent;
        if (alternatives.length > 1) mutations.push(drop(pattern, node, withSeparator(alternatives, node)));
      },
      onAssertionEnter: (node) => mutations.push(drop(pattern, node, node)),
    });
    return mutations;
  });
}

function drop({ glyphs, tree }: Pattern, node: AST.Alternative | AST.Assertion, { start, end }: Span): Mutation {
  const rest = treeOf(applyEdits(tree.raw, [{ start, end, text: '' }]));
  return {
    ...placeOf(glyphs, { start, end }),
    text: '',
    change: `dropping the ${node.type === 'Alternative' ? 'alternative' : 'anchor'} \`${node.raw}\` from a pattern`,
    contrast: {
      before: [tree.raw],
      after: [rest?.raw ?? ''],
      samples: () => samplesOf(tree, node),
    },
  };
}
