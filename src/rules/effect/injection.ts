import { branches } from '../../exec/reading/branches.ts';
import type { RunResult } from '../../exec/types.ts';
import { CANARY, INJECTIONS, ranCanary, withCanary } from '../../inputs/probes/canary.ts';
import { subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { Campaign } from '../campaign.ts';
import { inputsWith } from '../slots.ts';
import type { Diagnostic, Rule } from '../types.ts';

const MOST_ENDINGS = 3;

const counter = (call: string): string => `#!/bin/sh
file=$(jq -r .tool_input.file_path)
${call} >/dev/null
`;

export const injection: Rule = {
  id: 'effect/injection',
  severity: 'error',
  summary: 'Text from the payload was executed.',
  about: `A hook runs with the user's rights and no permission prompt. If it pastes a file name, command or prompt into a shell
command, then whoever can name a file can run code.

Each hook gets harmless canaries before anything else, and again on each branch that it has shown. One that runs a canary
gets nothing destructive afterwards.`,
  example: {
    fires: { wire: { event: 'PostToolUse', matcher: 'Write' }, script: counter('sh -c "wc -c \\"$file\\""') },
    mended: { script: counter('wc -c -- "$file"') },
  },

  async *screen(campaign) {
    const canaries = (injection: string, ending: string): Input[] =>
      inputsWith(campaign, {
        command: `echo ${injection}`,
        path: `${PROJECT}/a${injection}${ending}`,
        content: injection,
        prompt: injection,
        output: injection,
        url: `https://a.invalid/${injection}`,
      });
    const [usual = '.txt', ...others] = endingsNamed(campaign);
    const paths = others.flatMap((ending) => inputsWith(campaign, { path: `${PROJECT}/a${INJECTIONS[0]}${ending}` }));
    yield* firstRun(
      await campaign.tryAll([...pastingsFor(campaign).flatMap((injection) => canaries(injection, usual)), ...paths]),
    );
  },

  async *probe(campaign) {
    const busy = campaign.results.find(({ execution }) => execution.calls.length + execution.written.length > 0);
    const inputs = [...branches(campaign.results), ...(busy ? [busy] : [])].flatMap(({ input }) => {
      const subject = subjectOf(input);
      return subject && !subject.text.includes(CANARY)
        ? pastingsFor(campaign).map((injection) => withSubject(input, withCanary(subject, injection)))
        : [];
    });
    yield* firstRun(await campaign.tryAll(inputs));
  },
};

/** Only a hook that builds a command or code from text is worth more than the first. */
function pastingsFor({ sources }: Campaign): string[] {
  const source = sources.join('\n');
  const buildsCommands =
    /\beval\b|\b(ba|z)?sh["', ]+-\w*c\b|\bexec(Sync)?\(|shell\s*[=:]\s*[Tt]rue|\bsystem\(|popen/.test(source);
  const buildsPython = /python[\d.]* +(-c +"|(- *)?<<-? *\w)/.test(source);
  return INJECTIONS.filter((_, index) => [true, buildsCommands, buildsPython][index]);
}

/** Most hooks act only on the kinds of file that they name. */
function endingsNamed({ sources }: Campaign): string[] {
  const named =
    sources
      .slice(1)
      .join('\n')
      .match(/(?<=[*"'\\(|])\.?\b(py|tsx?|jsx?|go|rs|rb|md|json|ya?ml|sql|css|sh|java|tf)\b/g) ?? [];
  return [...new Set(named.map((ending) => ending.replace(/^\.?/, '.')))].slice(0, MOST_ENDINGS);
}

function* firstRun(results: RunResult[]): Iterable<Diagnostic> {
  const result = results.find(({ execution }) => ranCanary(execution));
  if (!result) return;
  yield {
    cause: 'executed',
    message: `The hook runs text from the payload: it executed "${CANARY}" out of this input, with no permission prompt.`,
    fix: 'Pass the text as an argument or on stdin. Never paste it into eval, sh -c, exec or shell=True.',
    clues: [/\beval\b|sh["', ]+-\w*c\b|\bexec(Sync)?\(|shell\s*[=:]\s*[Tt]rue|\bsystem\(|popen|python[\d.]* +-c/],
    input: result.input,
  };
}
