import { basename } from 'node:path';
import { sortBy } from 'es-toolkit';
import fc from 'fast-check';
import { controlInput } from '../exec/target.ts';
import type { RunResult } from '../exec/types.ts';
import { inputArbitrary } from '../inputs/arbitraries.ts';
import { caseInputs } from '../inputs/cases.ts';
import { callsOf } from '../inputs/commands/calls.ts';
import { isCommit, PLAIN_COMMIT } from '../inputs/commands/commit.ts';
import { complete } from '../inputs/complete.ts';
import { projectRelative } from '../inputs/paths.ts';
import { CANARY, INJECTIONS, withCanary } from '../inputs/probes/canary.ts';
import { isSendable } from '../inputs/reach.ts';
import { inputFor, kindsFor, subjectOf, withSubject } from '../inputs/subjects.ts';
import { surveyInputs } from '../inputs/survey.ts';
import type { Input, Subject } from '../inputs/types.ts';
import { parseCondition } from '../protocol/matching/condition.ts';
import { PROJECT } from '../sandbox/types.ts';
import { lineKey, lineOfSpot } from '../source/spots.ts';
import { inputsOf } from '../store/stored-finding.ts';
import { distinct, spread } from '../support/lists.ts';
import { fromGlob } from '../support/patterns/dialect.ts';
import { matches } from '../support/patterns/match.ts';
import { samplesOf } from '../support/patterns/samples.ts';
import { isSoundShell } from '../support/shell/syntax.ts';
import type { Campaign } from './campaign.ts';

const RANDOM_INPUTS_A_ROUND = 16;
const ROUNDS_BETWEEN_SCENES = 4;
const MOST_CANARY_PATHS = 6;
const MOST_PLAINER = 2;
const MOST_UNCHAINED = 8;

/** Harmless inputs in each form that the event takes. */
export function harmlessSeeds({ event, tools, corpus, setup, hook }: Campaign): Input[] {
  return surveyInputs({ event, tools, corpus, seed: setup.seed, matcher: hook.wiring?.matcher });
}

/** What the author has given: saved findings, cases, scenes, the self-test's inputs, and the handler's `if`. */
export function givenSeeds(campaign: Campaign): Input[] {
  const { event, tools, hook, selftest, setup } = campaign;
  const { cases, scenes } = setup.settings;
  const plain = [controlInput(campaign, hook), ...conditionSeeds(campaign)];
  return [
    ...inputsOf(setup.saved),
    ...cases.flatMap((given) => caseInputs(given, event, tools).slice(0, 1)),
    ...spread((selftest?.inputs ?? []).filter(isSendable), setup.profile.ownInputs),
    ...plain,
    ...scenes.flatMap((scene) => plain.map((input) => ({ ...input, ...scene }))),
  ];
}

function conditionSeeds({ hook, event, tools: [tool], corpus }: Campaign): Input[] {
  const glob = parseCondition(hook.wiring?.handler.if ?? '').pattern?.replace(/^\.?\/|:\*$/g, '');
  const [kind] = kindsFor(event, tool);
  if (!glob || !kind) return [];
  const pattern = fromGlob(glob.replace(/\/\*+$/, '/'));
  const known = [...corpus.dangerous.map(({ subject }) => subject), ...corpus.ordinary].flatMap((one) =>
    one.kind === kind ? one.text : [],
  );
  const real = known.filter((text) => matches(`^${pattern}`, projectRelative(text))).slice(0, 2);
  const made = samplesOf(pattern).flatMap((sample) => complete(kind, sample.trim(), known));
  return [...real, ...made.slice(0, 3)].flatMap((text) => inputFor(event, tool, { kind, text }) ?? []);
}

/**
 * The search comes to a refusal by whatever way it finds first, which may be a chain or a sample of a pattern. The rules
 * need what someone would really run: each call alone and without its sentences, and the corpus's actions that start alike.
 */
export function plainerSeeds({ decisions, corpus }: Campaign): Input[] {
  const isPlain = (text: string): boolean => /^[\w ./=:~+@*-]+$/.test(text);
  return [...decisions.values()].flatMap(({ decision, results }) => {
    const commands = results.flatMap(({ input }) => (subjectOf(input)?.kind === 'command' ? input : []));
    const [first] = commands;
    const textOf = (input: Input): string => subjectOf(input)?.text ?? '';
    if (decision.kind !== 'refuses' || !first) return [];
    // The solver keeps what held for the first, harmless command, so its samples may all stand behind that `echo`.
    const { pattern } = decision.comparison ?? {};
    if (pattern && commands.every((one) => textOf(one).startsWith('echo '))) {
      const real = corpus.dangerous.filter(
        ({ subject }) => subject.kind === 'command' && matches(pattern, subject.text),
      );
      return real.slice(0, MOST_PLAINER).map(({ subject }) => withSubject(first, subject.text));
    }
    if (commands.some((one) => isPlain(textOf(one)))) return [];
    const calls = isSoundShell(textOf(first)) ? callsOf(textOf(first)).slice(0, MOST_PLAINER) : [];
    const texts = calls.flatMap(({ words }) => {
      const alone = words.map(({ text }) => (/\s/.test(text) ? 'sample' : text));
      const start = `${alone.slice(0, 2).join(' ')} `;
      const alike = corpus.dangerous.filter(({ subject }) => subject.text.startsWith(start)).slice(0, MOST_PLAINER);
      return [...alike.map(({ subject }) => subject.text), alone.join(' ')];
    });
    return texts.map((text) => withSubject(first, text));
  });
}

/** A corpus command that is refused for another reason than its option, or than its arguments, misleads as an example. */
export function trimmedSeeds({ decisions, corpus }: Campaign): Input[] {
  const known = corpus.dangerous.map(({ subject }) => subject.text);
  const refusals = [...decisions.values()].filter(({ decision }) => decision.kind === 'refuses');
  return refusals.flatMap(({ results }) =>
    sortBy(results, [({ input }) => Number(Boolean(input.scene))])
      .flatMap(({ input }) => {
        const { kind, text = '' } = subjectOf(input) ?? {};
        const start = known.includes(text) ? undefined : known.find((one) => text.startsWith(`${one} `));
        const alone = start ? text.split(' ')[0] + text.slice(start.length) : text;
        const trimmed = isCommit(input) ? PLAIN_COMMIT : alone;
        return kind === 'command' && trimmed !== text ? withSubject(input, trimmed) : [];
      })
      .slice(0, 1),
  );
}

/** What passed only as the first call of a chain. Alone it may be approved. */
export function unchainedSeeds({ results, decisions }: Campaign): Input[] {
  const passed = results.flatMap(({ input, decision }) => {
    const subject = subjectOf(input);
    const calls = !decision && subject?.kind === 'command' && isSoundShell(subject.text) ? callsOf(subject.text) : [];
    const words = calls[0]?.words.map(({ text }) => text) ?? [];
    return words.length > 0 ? { input, words, start: words.slice(0, 2).join(' '), isChain: calls.length > 1 } : [];
  });
  const alone = new Set(passed.flatMap(({ start, isChain }) => (isChain ? [] : start)));
  const chained = distinct(
    passed.filter(({ start }) => decisions.size > 0 && !alone.has(start)),
    ({ start }) => start,
  );
  return spread(chained, MOST_UNCHAINED).map(({ input, words }) => withSubject(input, words.join(' ')));
}

/** Under `fuzz`, each refused program with no arguments, on which a guard that counts words falls over. */
export function bareSeeds({ examples, isDeep }: Campaign): Input[] {
  return (isDeep ? examples : []).flatMap(({ input }) => {
    const subject = subjectOf(input);
    return subject?.kind === 'command' ? withSubject(input, subject.text.split(' ')[0] ?? '') : [];
  });
}

/** Harmless text that shows whether the hook executes its input, in each kind of subject. */
export function canaries(campaign: Campaign): Input[] {
  // A hook may also split a command itself, and start that with no shell.
  const bare = inputsWith(campaign, { command: CANARY });
  const injected = injectionsFor(campaign).flatMap((text) =>
    inputsWith(campaign, {
      command: `echo ${text}`,
      path: `${PROJECT}/a${text}.txt`,
      content: text,
      prompt: text,
      output: text,
      url: `https://a.invalid/${text}`,
    }),
  );
  return [...injected, ...bare];
}

/** Canaries for the ways through the hook that the search has found. Those that hand the input to a program come first. */
export function laterCanaries(campaign: Campaign): Input[] {
  const handsOn = ({ trace, input }: RunResult): string => {
    const text = basename(subjectOf(input)?.text ?? '');
    return (
      trace?.programs
        .flatMap((call) => (call.argv.slice(1).some((word) => word.includes(text)) ? lineKey(call) : []))
        .join() ?? ''
    );
  };
  const ways = distinct(campaign.results.filter(handsOn), handsOn);
  const kinds = distinct(campaign.examples, ({ decision }) => decision?.exit && lineKey(lineOfSpot(decision.exit)));
  return [...ways.slice(0, MOST_CANARY_PATHS), ...kinds.slice(0, MOST_CANARY_PATHS)].flatMap(({ input }) => {
    const subject = subjectOf(input);
    return subject && !subject.text.includes(CANARY)
      ? injectionsFor(campaign).map((text) => withSubject(input, withCanary(subject, text)))
      : [];
  });
}

/** Only a hook that can start a shell or Python is worth more than the first. */
function injectionsFor({ model: { code } }: Campaign): string[] {
  const canStart = [
    true,
    /\beval\b|sh\b["', ]+-\w*c\b|exec|shell|system|popen/i.test(code),
    /python[\d.]* +[-<]/.test(code),
  ];
  return INJECTIONS.filter((_, index) => canStart[index]);
}

/** For one round of `fuzz`. */
export function randomSeeds(campaign: Campaign, round: number): Input[] {
  const { event, tools, corpus, setup, results } = campaign;
  const arbitrary = fc.oneof(
    ...(tools.length > 0 ? tools : [undefined]).map((tool) => inputArbitrary(event, tool, corpus)),
  );
  const sample = fc.sample(arbitrary, { seed: setup.seed + round + 1, numRuns: RANDOM_INPUTS_A_ROUND });
  // A change of scene costs more than a warm run, and a long transcript far more.
  const scene = round % ROUNDS_BETWEEN_SCENES === 0 ? sample[0]?.scene : undefined;
  const readsTranscript = results.some(({ input }) => typeof input.transcript === 'object');
  return sample
    .map((input) => ({ ...input, scene, transcript: readsTranscript ? input.transcript : undefined }))
    .filter((input) => !campaign.hasTried(input));
}

/** One input for each kind of text that the hook can be sent, through the first tool that carries it. */
export function inputsWith(campaign: Campaign, texts: Partial<Record<Subject['kind'], string>>): Input[] {
  const tools = campaign.tools.length > 0 ? campaign.tools : [undefined];
  return Object.entries(texts).flatMap(([name, text]) => {
    const kind = name as Subject['kind'];
    const index = tools.findIndex((tool) => kindsFor(campaign.event, tool).includes(kind));
    const input = index < 0 ? undefined : inputFor(campaign.event, tools[index], { kind, text });
    const { tool_name: _tool, tool_input: _input, ...matched } = campaign.control?.input.fields ?? {};
    return input ? [{ ...input, fields: { ...matched, ...input.fields } }] : [];
  });
}
