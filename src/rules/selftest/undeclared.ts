import type { Script } from '../../discover/types.ts';
import { withoutComments } from '../../support/text/comments.ts';
import { placesIn } from '../../support/text/place.ts';
import { ON_BASH } from '../examples.ts';
import type { Rule } from '../types.ts';
import { MARKER, TEST_BLOCK, unpublishGuard } from './examples.ts';

const READS_VARIABLE =
  /(\$\{?|\benv\.|(environ|[gG]etenv|ENV|env|LookupEnv)(\.get|\.fetch)?\s*[[({]\s*["']?)CLAUDE_HOOK_SELFTEST\b|["']CLAUDE_HOOK_SELFTEST["'] in /;

export const undeclared: Rule = {
  id: 'selftest/undeclared',
  severity: 'warning',
  summary: 'A wired hook has a test but no marker.',
  about: `Runners find tests by a comment line that starts \`# CLAUDE_HOOK_SELFTEST\` (\`//\` in JavaScript and TypeScript). A hook
that reads the variable and lacks that line has a test that never runs. A mere mention of the variable does not count.`,
  example: {
    fires: { wire: ON_BASH, script: unpublishGuard(TEST_BLOCK) },
    mended: { script: unpublishGuard(MARKER + TEST_BLOCK) },
  },

  *inspect({ hooks }) {
    const seen = new Set<string>();
    for (const hook of hooks) {
      const { script, wiring } = hook;
      if (!script || !wiring || script.markerLine !== undefined || seen.has(script.path) || !readsVariable(script))
        continue;
      seen.add(script.path);
      const code = withoutComments(script.source);
      const comment = ['javascript', 'typescript'].includes(script.language) ? '//' : '#';
      yield {
        cause: 'no marker',
        message: 'The hook has a self-test, but no marker line, so no runner starts it.',
        fix: `Add the line "${comment} CLAUDE_HOOK_SELFTEST".`,
        hook,
        place: placesIn({ ...script, source: code })(code.search(READS_VARIABLE)),
      };
    }
  },
};

export function readsVariable({ source }: Script): boolean {
  return READS_VARIABLE.test(withoutComments(source));
}
