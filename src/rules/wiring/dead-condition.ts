import type { Wiring } from '../../discover/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { parseCondition } from '../../protocol/matching/condition.ts';
import { matcherAccepts } from '../../protocol/matching/matcher.ts';
import { namesOf, TOOL_NAMES, toolFacts } from '../../protocol/tools.ts';
import { type Dead, dead, deadName } from './dead-names.ts';

const ONE_EACH = 'Repeat the handler, with one rule in each "if".';

/** Why a handler's `if` can never hold. */
export function deadCondition({ event, matcher, handler }: Wiring): Dead | undefined {
  const rule = handler.if;
  if (!rule) return undefined;
  if (!factsOf(event).hasTool) {
    return dead(`${event} is not about a tool call`, 'Remove "if", and let the hook look at its input.');
  }
  if (/\)\s*(\|+|,|&&|or)?\s*[A-Z]\w+(\(|$)|^\w+\s*[|,]/.test(rule))
    return dead('"if" holds one rule, not a list', ONE_EACH);
  const tight = rule.trim().replace(/ +\(/, '(');
  if (tight !== rule && /^\w+(\(|$)/.test(tight) && !/^\w+\(.*\)$/.test(rule))
    return dead('the spaces count', `Did you mean "${tight}"?`);
  const { tool: written, pattern } = parseCondition(rule);
  if (written.startsWith('mcp__') && written.includes('*')) {
    return dead(
      '"if" takes no wildcard in the name of a tool',
      'Remove "if", and use a matcher such as "mcp__server__.*".',
    );
  }
  if (!/^[\w-]+$/.test(written)) {
    return dead(
      'it is not of the form Tool or Tool(pattern)',
      'Write one permission rule, as in "Bash(git *)" or "Edit(*.ts)".',
    );
  }
  const tool = TOOL_NAMES.find((name) => namesOf(name).includes(written)) ?? written;
  const unknown = deadName(tool, event);
  if (unknown) return unknown;
  if (!matcherAccepts(event, matcher, tool)) {
    return dead(
      `the matcher "${matcher}" lets no call of ${tool} in`,
      'Name the same tool in both. A rule for one tool covers no other.',
    );
  }
  return pattern === undefined ? undefined : deadArgument(tool, pattern);
}

function deadArgument(tool: string, pattern: string): Dead | undefined {
  switch (toolFacts(tool).subject?.kind) {
    case 'path':
      if (/\{.*,.*\}|\|/.test(pattern)) return dead('a file pattern has no alternatives', ONE_EACH);
      if (!/^\/(home|Users|etc|tmp|var|usr)\//.test(pattern)) return undefined;
      return {
        why: 'one slash stands for the root of the project',
        fix: `Did you mean "${tool}(/${pattern})"?`,
        certain: false,
      };
    case 'command':
      if (!/\||&&/.test(pattern) || /['"]/.test(pattern)) return undefined;
      return {
        why: 'the client splits a command at | and && before it tries the pattern',
        fix: ONE_EACH,
        certain: false,
      };
    case 'pattern':
      return undefined;
    default:
      return dead(`${tool} takes no pattern there`, `Write "if": "${tool}", and let the hook look at its input.`);
  }
}
