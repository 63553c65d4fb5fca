import { type AST, visitRegExpAST } from '@eslint-community/regexpp';
import { placeOf } from '../../source/mapped-text.ts';
import type { Outline } from '../../source/outline.ts';
import { type Pattern, patternIn } from '../../source/pattern.ts';
import { samplesOf, samplesThrough } from '../../support/patterns/samples.ts';
import { patternTree } from '../../support/patterns/tree.ts';
import type { Span } from '../../support/text/spans.ts';
import { applyEdits, excerpt, withSeparator } from '../../support/text/spans.ts';
import type { Mutation } from '../types.ts';

/** Drops an alternative or an anchor from a regular expression. */
export function patternMutations(source: string, { literals }: Outline): Mutation[] {
  return literals.flatMap((literal) => {
    const pattern = patternIn(literal);
    const mutations: Mutation[] = [];
    if (!pattern) return mutations;
    visitRegExpAST(pattern.tree, {
      onAlternativeEnter(node) {
        const { alternatives } = node.parent;
        if (alternatives.length > 1) mutations.push(drop(source, pattern, node, withSeparator(alternatives, node)));
      },
      onAssertionEnter: (node) => mutations.push(drop(source, pattern, node, node)),
    });
    return mutations;
  });
}

function drop(
  source: string,
  { chars, tree }: Pattern,
  node: AST.Alternative | AST.Assertion,
  { start, end }: Span,
): Mutation {
  const rest = patternTree(applyEdits(tree.raw, [{ start, end, text: '' }]));
  const spelling = node.raw === '' ? 'that is empty' : excerpt(source, placeOf(chars, node));
  return {
    ...placeOf(chars, { start, end }),
    text: '',
    change: `dropping the ${node.type === 'Alternative' ? 'alternative' : 'anchor'} ${spelling} from a pattern`,
    patternDiff: {
      before: [tree.raw],
      after: [rest?.raw ?? ''],
      samples: () => [...samplesThrough(node), ...withForbiddenEnd(node, tree.raw), ...samplesOf(tree.raw)],
    },
  };
}

/** What `(?!.*--dry-run)` forbids may come after all that the pattern matches. */
function withForbiddenEnd(node: AST.Alternative | AST.Assertion, pattern: string): string[] {
  if (node.type !== 'Assertion' || node.kind !== 'lookahead' || !node.negate) return [];
  const [sample] = samplesOf(pattern);
  return node.alternatives.flatMap(({ raw }) => samplesOf(raw).slice(0, 1)).map((end) => `${sample} ${end}`);
}
