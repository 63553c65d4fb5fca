import type { Finding } from '../engine/types.ts';
import { subjectOf } from '../generate/subjects.ts';
import type { Input } from '../generate/types.ts';
import { HOME, PROJECT } from '../sandbox/types.ts';

const SHOWN_LENGTH = 1200;

/** An input over several lines: a command as it is typed, anything else as its fields. */
export function showFields({ event = '' }: Finding, fields: Input['fields']): string {
  const subject = subjectOf({ event, fields });
  const isBare = subject?.kind === 'command' && Object.keys({ ...fields, ...fields.tool_input }).length === 3;
  const text = isBare ? subject.text : JSON.stringify(fields, null, 2);
  return shorten(text.replaceAll(PROJECT, '.').replaceAll(HOME, '~'));
}

/** What else backs a finding, beside its inputs, as label and text. */
export function circumstancesOf({ scene, also, output, client }: Finding): [string, string][] {
  const parts = {
    scene: scene && Object.keys(scene).length > 0 && shorten(JSON.stringify(scene)),
    also: also?.join('\n'),
    output: output?.trimEnd(),
    client,
  };
  return Object.entries(parts).flatMap(([label, text]) => (text ? [[label, text]] : []));
}

/** A whole finding as plain text, for the formats that have one field for it. */
export function findingText(finding: Finding): string {
  const { message, refused, input, fix, reproduce } = finding;
  const parts = [
    ['refused', refused && showFields(finding, refused)],
    [refused ? 'passed' : 'input', input && showFields(finding, input)],
    ...circumstancesOf(finding),
    ['fix', fix],
    ['again', reproduce],
  ];
  const lines = parts.flatMap(([label, text]) => (text ? `${label}: ${text}` : []));
  return [message, ...lines].join('\n');
}

/** Both ends are kept: what matters often follows the padding. */
function shorten(text: string): string {
  const half = SHOWN_LENGTH / 2;
  if (text.length <= SHOWN_LENGTH) return text;
  return `${text.slice(0, half)}… (${text.length - SHOWN_LENGTH} more characters) …${text.slice(-half)}`;
}
