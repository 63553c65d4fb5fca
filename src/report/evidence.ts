import { withShortPaths } from '../inputs/paths.ts';
import { describeInput, subjectOf } from '../inputs/subjects.ts';
import type { EarlierStep, Input } from '../inputs/types.ts';
import type { Finding } from '../result/types.ts';
import { groupBy } from '../support/lists.ts';
import { withoutMiddle } from '../support/text/shorten.ts';

const SHOWN_LENGTH = 1200;
const LONGEST_LINE = 140;

/** An input in the shortest form that leaves no field out: a command as it is typed, `Read ./.env`, or JSON. */
export function showFields({ event = '' }: Finding, fields: Input['fields']): string {
  const { tool_name, tool_input, ...others } = fields;
  const subject = subjectOf({ event, fields });
  const values = [...Object.values(tool_input ?? {}), ...Object.values(others)];
  if (values.length === 1 && values[0] === subject?.text && subject?.text) {
    const tool = tool_name && tool_name !== 'Bash' ? `${tool_name} ` : '';
    return shorten(withShortPaths(tool + subject.text));
  }
  const line = JSON.stringify(fields);
  return shorten(withShortPaths(line.length <= LONGEST_LINE ? line : JSON.stringify(fields, null, 2)));
}

/** What else backs a finding, beside its inputs, as label and text. */
export function circumstancesOf({ scene, transcript, before, also, output, client }: Finding): [string, string][] {
  const parts = {
    scene: scene && Object.keys(scene).length > 0 && shorten(JSON.stringify(scene)),
    turns: typeof transcript === 'object' && 'a transcript of its own, which the command below sets up',
    first:
      before &&
      groupBy(before, (step) => JSON.stringify(step))
        .map((steps) => stepsText(steps))
        .join('\n'),
    also: also?.join('\n'),
    output: output?.trimEnd(),
    client,
  };
  return Object.entries(parts).flatMap(([label, text]) => (text ? [[label, withShortPaths(text)]] : []));
}

/** All that backs a finding, as label and text. */
export function evidenceOf(finding: Finding): [string, string][] {
  const { refused, input } = finding;
  const inputs = Object.entries(refused ? { refused, passed: input } : { input });
  const shown = inputs.flatMap(([label, fields]): [string, string][] =>
    fields && Object.keys(fields).length > 0 ? [[label, showFields(finding, fields)]] : [],
  );
  return [...shown, ...circumstancesOf(finding)];
}

/** A whole finding as plain text, for the formats that have one field for it. */
export function findingText(finding: Finding): string {
  const parts = [...evidenceOf(finding), ['fix', finding.fix], ['again', finding.reproduce]];
  return [finding.message, ...parts.map((part) => part.join(': '))].join('\n');
}

function stepsText([step, ...again]: EarlierStep[]): string {
  return `${step && describeInput(step)}${step?.hook ? ` to ${step.hook}` : ''}${again.length > 0 ? `, ${again.length + 1} times` : ''}`;
}

function shorten(text: string): string {
  return withoutMiddle(text, SHOWN_LENGTH);
}
