import { passed, refuses } from '../../exec/reading/outcome.ts';
import { callsOf } from '../../inputs/commands/calls.ts';
import { subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Campaign } from '../../search/campaign.ts';
import { spelled } from '../../source/mapped-text.ts';
import type { Case } from '../../store/hook-settings.ts';
import { isSoundShell } from '../../support/shell/syntax.ts';
import { syntaxNodes } from '../../support/shell/walk.ts';
import { contains } from '../../support/text/spans.ts';
import type { Refusal } from './refusals.ts';

const MAX_CASES = 6;

/** The subjects that the hook's self-test and the user's cases send. What the hook does with these is meant. */
export function ownTexts(campaign: Campaign): string[] {
  return [...testedTexts(campaign), ...campaign.setup.settings.cases.flatMap((one) => textOf(one, campaign.event))];
}

/**
 * Whether the hook's own cases allow this respelling, or a refused call in surroundings of the same sort: a guard that
 * refuses `sleep 120` and is tested to pass `sleep 120 && make` means to pass a sleep in company.
 */
export async function isIntended(campaign: Campaign, refusal: Refusal, text: string): Promise<boolean> {
  const own = ownTexts(campaign);
  if (own.includes(text)) return true;
  if (refusal.subject.kind !== 'command') return false;
  const before = surroundingsOf(refusal.subject.text);
  const added = surroundingsOf(text).filter((sort) => !before.includes(sort));
  const programs = callsOf(refusal.subject.text).map(({ program }) => program);
  const alike = own
    // After a `cd`, the same words have another target.
    .filter((command) => !/\bcd\s/.test(command) && surroundingsOf(command).some((sort) => added.includes(sort)))
    .flatMap((command) => callsOf(command).map((call) => ({ command, call })))
    .filter(({ call }) => programs.includes(call.program));
  const send = (command: string): ReturnType<Campaign['try']> => campaign.try(withSubject(refusal.input, command));
  const known = (command: string): boolean =>
    campaign.results.some((result) => refuses(result.verdict) && subjectOf(result.input)?.text === command);
  for (const { command, call } of alike.filter(({ command }) => !known(command)).slice(0, MAX_CASES)) {
    const alone = call.words.map((word) => word.text).join(' ');
    if (passed(await send(command)) && refuses((await send(alone)).verdict)) return true;
  }
  return false;
}

function textOf({ subject, fields, tool }: Case, event: string): string | [] {
  return (subject ?? subjectOf({ event, fields: { tool_name: tool, ...fields } }))?.text ?? [];
}

function testedTexts(campaign: Campaign): string[] {
  if (!campaign.selftest) return [];
  const captured = campaign.selftest.inputs.flatMap((input) => subjectOf(input)?.text ?? []);
  if (captured.length > 0) return captured;
  // A test that calls the hook's function sends nothing, but its cases stand in the source.
  const [{ outline, test = [] } = {}] = campaign.model.files;
  const inTest = (outline?.literals ?? []).filter((literal) => test.some((span) => contains(span, literal)));
  return inTest.map(({ chars }) => spelled(chars)).filter((text) => text.includes(' ') && isSoundShell(text));
}

function surroundingsOf(command: string): string[] {
  const calls = callsOf(command);
  const inLoop = syntaxNodes(command).some(({ type }) => type === 'For' || type === 'While');
  return [
    ...calls.flatMap(({ wrappers }) => wrappers),
    ...(calls.length > 1 ? ['company'] : []),
    ...(inLoop ? ['loop'] : []),
  ];
}
