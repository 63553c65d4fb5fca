import { CANARY, PASTINGS, ranCanary, withCanary } from '../../generate/probes/canary.ts';
import { subjectOf, withSubject } from '../../generate/subjects.ts';
import type { Input } from '../../generate/types.ts';
import { PROJECT } from '../../sandbox/types.ts';
import { branches } from '../../trial/reading/branches.ts';
import type { Trial } from '../../trial/types.ts';
import type { Lab } from '../lab.ts';
import { inputsWith } from '../slots.ts';
import type { Observation, Rule } from '../types.ts';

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

  async *screen(lab) {
    const canaries = (pasting: string, ending: string): Input[] =>
      inputsWith(lab, {
        command: `echo ${pasting}`,
        path: `${PROJECT}/a${pasting}${ending}`,
        content: pasting,
        prompt: pasting,
        output: pasting,
        url: `https://a.invalid/${pasting}`,
      });
    const [usual = '.txt', ...others] = endingsNamed(lab);
    const paths = others.flatMap((ending) => inputsWith(lab, { path: `${PROJECT}/a${PASTINGS[0]}${ending}` }));
    yield* firstRun(await lab.tryAll([...pastingsFor(lab).flatMap((pasting) => canaries(pasting, usual)), ...paths]));
  },

  async *probe(lab) {
    const busy = lab.trials.find(({ execution }) => execution.calls.length + execution.written.length > 0);
    const inputs = [...branches(lab.trials), ...(busy ? [busy] : [])].flatMap(({ input }) => {
      const subject = subjectOf(input);
      return subject && !subject.text.includes(CANARY)
        ? pastingsFor(lab).map((pasting) => withSubject(input, withCanary(subject, pasting)))
        : [];
    });
    yield* firstRun(await lab.tryAll(inputs));
  },
};

/** Only a hook that builds a command or code from text is worth more than the first. */
function pastingsFor({ sources }: Lab): string[] {
  const source = sources.join('\n');
  const buildsCommands =
    /\beval\b|\b(ba|z)?sh["', ]+-\w*c\b|\bexec(Sync)?\(|shell\s*[=:]\s*[Tt]rue|\bsystem\(|popen/.test(source);
  const buildsPython = /python[\d.]* +(-c +"|(- *)?<<-? *\w)/.test(source);
  return PASTINGS.filter((_, index) => [true, buildsCommands, buildsPython][index]);
}

/** Most hooks act only on the kinds of file that they name. */
function endingsNamed({ sources }: Lab): string[] {
  const named =
    sources
      .slice(1)
      .join('\n')
      .match(/(?<=[*"'\\(|])\.?\b(py|tsx?|jsx?|go|rs|rb|md|json|ya?ml|sql|css|sh|java|tf)\b/g) ?? [];
  return [...new Set(named.map((ending) => ending.replace(/^\.?/, '.')))].slice(0, MOST_ENDINGS);
}

function* firstRun(trials: Trial[]): Iterable<Observation> {
  const trial = trials.find(({ execution }) => ranCanary(execution));
  if (!trial) return;
  yield {
    cause: 'executed',
    message: `The hook runs text from the payload: it executed "${CANARY}" out of this input, with no permission prompt.`,
    fix: 'Pass the text as an argument or on stdin. Never paste it into eval, sh -c, exec or shell=True.',
    clues: [/\beval\b|sh["', ]+-\w*c\b|\bexec(Sync)?\(|shell\s*[=:]\s*[Tt]rue|\bsystem\(|popen|python[\d.]* +-c/],
    input: trial.input,
  };
}
