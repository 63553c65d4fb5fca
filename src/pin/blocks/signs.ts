import { factsOf } from '../../protocol/events.ts';
import type { Want } from '../types.ts';

/** A key of a JSON answer that gives it away. Without a value, any text will do. */
export interface Sign {
  /** `own` is `hookSpecificOutput`, where it names the right event. */
  holder: 'answer' | 'own' | 'own.decision';
  key: string;
  value?: string | false;
}

/**
 * For each answer that the event has, the strongest first, the conditions of which one must hold.
 * `blocks` is the condition that the exit code has refused already.
 */
export function conditionsFor(event: string, spell: (sign: Sign) => string, blocks: string): [Want, string[]][] {
  const { output = {}, halts, refusal, ignores, context } = factsOf(event);
  const when = (isHeeded: unknown, holder: Sign['holder'], key: string, value?: Sign['value']): string[] =>
    isHeeded ? [spell({ holder, key, value })] : [];
  const decides = (value: string): string[] => when(output.permissionDecision, 'own', 'permissionDecision', value);
  const behaves = (value: string): string[] => when(output.decision, 'own.decision', 'behavior', value);
  const objects = when(refusal && !ignores?.includes('decision'), 'answer', 'decision', 'block');
  const approves = when(output.permissionDecision, 'answer', 'decision', 'approve');
  const all: [Want, string[]][] = [
    ['halt', when(halts, 'answer', 'continue', false)],
    ['block', [blocks, ...objects, ...decides('deny'), ...behaves('deny')]],
    ['ask', decides('ask')],
    ['defer', decides('defer')],
    ['allow', [...decides('allow'), ...behaves('allow'), ...approves]],
    ['context', when(context, 'own', 'additionalContext')],
  ];
  return all.filter(([, conditions]) => conditions.length > 0);
}
