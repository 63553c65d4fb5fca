import fc from 'fast-check';
import { distinct, interleave } from '../support/lists.ts';
import { inputArbitrary } from './arbitraries.ts';
import type { Corpus } from './corpus/load.ts';
import { eventTemplate, toolTemplate } from './payload/templates.ts';
import { formsOf, plainInput } from './plain.ts';
import type { Input } from './types.ts';
import { SUBAGENT, variationsOf, withFields } from './variations.ts';

const SIZE = 12;
const TOOLS_FIRST = 5;

export interface SurveyOptions {
  event: string;
  tools: string[];
  corpus: Corpus;
  seed: number;
  /** Only inputs that it takes are made. */
  matcher?: string;
}

/** A dozen harmless inputs that show a hook the forms that its event takes, the most telling first. */
export function surveyInputs({ event, tools, corpus, seed, matcher }: SurveyOptions): Input[] {
  const plain = plainInput(event, tools[0], matcher);
  const perTool = tools.map((tool) => plainInput(event, tool));
  const optional = (tools[0] && toolTemplate(tools[0]).optional) || [];
  const arbitraries = [tools[0], ...tools.slice(1, 3)].map((tool) => inputArbitrary(event, tool, corpus, matcher));
  const inputs = interleave([
    formsOf(event, matcher).map((fields) => withFields(plain, fields)),
    fc.sample(fc.oneof(...arbitraries), { seed, numRuns: SIZE }),
    [...optional.slice(0, 1).map((tool_input) => withFields(plain, { tool_input })), ...variationsOf(plain)],
    settingsOf(plain),
    perTool.slice(TOOLS_FIRST),
  ]);
  return distinct([plain, ...perTool.slice(0, TOOLS_FIRST), ...inputs]).slice(0, SIZE);
}

function settingsOf(plain: Input): Input[] {
  const dirty = { ...plain, scene: { dirty: true } };
  if (eventTemplate(plain.event).during === 'start') return [dirty];
  if (plain.fields.tool_name) return [withFields(dirty, SUBAGENT)];
  const long: Input = { ...dirty, transcript: 'long' };
  // The file is not there yet when the first prompt is submitted.
  return plain.event === 'UserPromptSubmit' ? [{ ...plain, transcript: 'missing' }, long] : [dirty, long];
}
