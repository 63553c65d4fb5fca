import { isRefusal } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { mirrored, type Phantom, suspectsIn, variablesIn } from '../../inputs/phantoms.ts';
import { sizeOf, subjectsOf } from '../../inputs/subjects.ts';
import type { Campaign } from '../../search/campaign.ts';
import { lineOf } from '../../source/model.ts';
import { spotAt } from '../../source/spots.ts';
import { valueAt } from '../../support/json/values.ts';
import type { Place } from '../../support/text/place.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { absentArgument, payloadAsArgument } from './absent-argument.ts';
import { absentFields } from './absent-fields.ts';
import { drainedStdin } from './drained-stdin.ts';
import { absentTools, relativeExceptions, relativePaths } from './impossible.ts';
import { misnamed } from './misnamed.ts';
import { textOfOneTool } from './other-edit-tool.ts';

const MOST_INPUTS = 45;
/** Programs with which a command string may read its stdin. */
const READERS = /^(jq|cat|read|grep|sed|awk|tee|head|tail|xargs|python[\d.]*|node|ruby|perl|(ba|z)?sh)$/;

const promptGuard = (field: string): string => `#!/bin/sh
jq -r '.${field} // ""' | grep -q 'BEGIN PRIVATE KEY' || exit 0
echo 'That prompt holds a key.' >&2
exit 2
`;

export const phantom: Rule = {
  id: 'input/phantom',
  severity: 'error',
  summary: "The hook looks for the event's data in a variable, field or form that never comes.",
  about: `All of an event's data comes as JSON on stdin. No variable or argument carries the tool, its input or a file's path, whatever some guides
say, and there is no \`tool_output\` or \`user_prompt\`.

A name is suspected from the source, and confirmed by behaviour: the hook acts on the same data once it is also supplied
under that name. So a fallback is no fault, and the hook's own variables are its business. Any other name counts if the hook
reads the fields of \`tool_input\` or \`tool_response\` from it, and never names the real one.

The same goes for a decision that only an impossible payload reaches: one with a field that the tool never has, such as an exit
code in the response of Bash, with the old tool name \`Task\`, or with a relative \`file_path\`. Where the hook also has
decisions that work, a field or a path of this kind is a warning. So is an exception that only a relative path gets, and a hook for
\`Edit|Write\` that reads the new text of only one of them.

Stdin can be read once. A second \`jq\` or \`cat\` gets no payload, and nor does a second script in one command string.`,
  example: {
    fires: { wire: { event: 'UserPromptSubmit' }, script: promptGuard('user_prompt') },
    mended: { script: promptGuard('prompt') },
  },

  /** A command string that never reads stdin needs no run, and its program is often one that this machine lacks. */
  *inspect({ hooks }) {
    for (const hook of hooks) {
      const { wiring } = hook;
      if (!wiring || wiring.inactive || hook.script || wiring.programs.some((name) => READERS.test(name))) continue;
      const suspects = variablesIn(wiring.handler.command ?? '').filter(
        ({ name }) => !(name in wiring.env) && name.includes('CLAUDE_'),
      );
      for (const suspect of suspects) yield { ...misnamed(suspect), hook };
    }
  },

  async *experiment(campaign) {
    const known: string[] = [];
    for await (const diagnostic of misnamedData(campaign)) {
      known.push(diagnostic.cause);
      yield diagnostic;
    }
    if (known.length === 0) yield* onlyOtherSources(campaign);
    yield* payloadAsArgument(campaign);
    yield* drainedStdin(campaign);
    yield* absentFields(campaign, known);
    yield* textOfOneTool(campaign);
    yield* absentTools(campaign);
    yield* relativePaths(campaign);
    yield* relativeExceptions(campaign);
  },
};

/** Data that the payload has, under another name than the hook looks for. */
async function* misnamedData(campaign: Campaign): AsyncIterable<Diagnostic> {
  const suspects = suspectsIn(campaign.model.code, campaign.event).filter(
    ({ name }) => !(name in (campaign.hook.wiring?.env ?? {})),
  );
  if (suspects.length === 0) return;
  const forms = suspects.some(({ real, kind }) => real === 'tool_response' && kind === 'field')
    ? [false, true]
    : [false];
  for (const result of candidates(campaign)) {
    if (suspects.every(({ real }) => valueAt(result.payload, real) === undefined)) continue;
    for (const asText of forms) {
      const makesItAct = async (some: Phantom[]): Promise<boolean> =>
        seesMore(await campaign.try(mirrored(result.input, result.payload, some, asText), { cold: true }), result);
      if (!(await makesItAct(suspects))) continue;
      const needed: Phantom[] = [];
      for (const suspect of suspects)
        if (!(await makesItAct(suspects.filter((other) => other !== suspect)))) needed.push(suspect);
      for (const suspect of needed.length > 0 ? needed : suspects.slice(0, 1))
        yield { ...misnamed(suspect), place: placeOfRead(suspect, result, campaign), input: result.input };
      return;
    }
  }
}

/** A short name stands in many places of a script. */
function placeOfRead({ name }: Phantom, { trace }: RunResult, { model }: Campaign): Place | undefined {
  const read = trace?.reads.find(
    (one) => one.kind === 'field' && one.name === 'payload' && one.keys.join('.') === name,
  );
  const spot = read?.path ? spotAt(model, read) : undefined;
  const column = spot ? lineOf(spot.in, spot.offset).lastIndexOf(name.split('.').at(-1) ?? name) : -1;
  return spot && column >= 0 ? spot.in.placeAt(spot.offset + column) : undefined;
}

/** A hook that never acts and never looks at its payload, but asks for a variable or an argument that it does not get. */
function onlyOtherSources(campaign: Campaign): Diagnostic[] {
  const { results, decisions, hook, model } = campaign;
  const readsPayload = results.some(({ trace }) =>
    trace?.reads.some(({ kind, name }) => kind === 'field' && name === 'payload'),
  );
  // A loop over an empty variable runs no command, so nothing of it is traced.
  const isShell = model.files.every(({ language, outline }) => language === 'shell' && outline);
  const isSeen = results.some(({ trace }) => trace?.lines.length) || (isShell && !model.code.includes('tool_input'));
  const acts = decisions.size > 0 && !results.every(({ execution }) => execution.exitCode === 1);
  if (acts || readsPayload || !isSeen) return [];
  const variables = variablesIn(model.code).filter(
    ({ name }) => /^(CLAUDE|TOOL)_/.test(name) && !(name in (hook.wiring?.env ?? {})),
  );
  return variables.length > 0 ? variables.map(misnamed) : absentArgument(campaign);
}

/** The control, and then the inputs that were made to reach its decisions, which come after the survey. */
function candidates({ results, control, model }: Campaign): RunResult[] {
  const source = model.code.toLowerCase();
  const likeness = ({ input }: RunResult): number => {
    const words = subjectsOf(input)
      .flatMap(({ text }) => text.toLowerCase().match(/[\w-]{2,}/g) ?? [])
      .filter((word) => word !== 'project');
    return words.filter((word) => source.includes(word)).length / (words.length || 1);
  };
  const usable = results.filter(({ fired, input }) => fired && !input.scene?.without && sizeOf(input) < 5000);
  const ranked = usable
    .map((result) => ({ result, score: result === control ? 2 : likeness(result) }))
    .sort((a, b) => b.score - a.score);
  const hasRefused = usable.some(({ verdict }) => isRefusal(verdict));
  return ranked.slice(0, hasRefused ? 5 : MOST_INPUTS).map(({ result }) => result);
}

/** Whether the hook did something with the data that it did not do without the wrong name. */
function seesMore(supplied: RunResult, real: RunResult): boolean {
  const traces = ({ execution: { stdout, stderr, written, calls } }: RunResult): string =>
    JSON.stringify([stdout, stderr, written, calls.map(({ args, stdin }) => [args, stdin])]);
  const isIdle = ({ execution }: RunResult): boolean =>
    execution.stdout.trim() + execution.stderr.trim() === '' && execution.written.length + execution.calls.length === 0;
  const subjects = subjectsOf({ ...real.input, fields: real.payload }).map(({ text }) => text);
  const texts = [...subjects, real.payload.tool_name ?? ''].map((text) => JSON.stringify(text).slice(1, -1));
  if (supplied.execution.timedOut || real.execution.timedOut) return false;
  if (supplied.verdict.effect !== real.verdict.effect) return true;
  if (real.verdict.error) return !supplied.verdict.error;
  if (supplied.verdict.error) return false;
  return (
    (isIdle(real) && !isIdle(supplied)) ||
    texts.some((text) => text.length > 3 && traces(supplied).includes(text) && !traces(real).includes(text))
  );
}
