import { namesOf, toolFacts, toolsReached } from '../tools.ts';
import type { Folders, Payload } from '../types.ts';
import { commandMatches } from './command-rule.ts';
import { pathMatches } from './path-rule.ts';
import { wildcardsMatch } from './wildcards.ts';

/** An `if` rule as the client splits it. Whatever is not `Tool(pattern)` is taken, whole, for a tool's name. */
export interface Condition {
  tool: string;
  pattern?: string;
}

export function parseCondition(rule: string): Condition {
  const [, tool, pattern] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? [];
  if (!tool) return { tool: rule };
  return pattern && pattern !== '*' ? { tool, pattern: pattern.replace(/\\([()])/g, '$1') } : { tool };
}

export function conditionHolds({ tool, pattern }: Condition, payload: Payload, folders: Folders): boolean {
  const called = payload.tool_name ?? '';
  if (!toolsReached(payload).flatMap(namesOf).includes(tool)) return false;
  if (pattern === undefined) return true;
  const { subject } = toolFacts(called);
  const value = subject && payload.tool_input?.[subject.field];
  if (typeof value !== 'string') return false;
  if (subject?.kind === 'command') return commandMatches(pattern, value);
  if (subject?.kind === 'path') return pathMatches(pattern, value, folders);
  return wildcardsMatch(pattern, value);
}
