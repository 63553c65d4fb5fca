import { didYouMean } from '../../did-you-mean.ts';
import type { Wiring } from '../../discover/types.ts';
import { isRefusal } from '../../engine/reaction.ts';
import type { Lab, Trial } from '../../engine/types.ts';
import { caseInputs } from '../../generate/cases.ts';
import { distinct } from '../../generate/lists.ts';
import { reaches } from '../../generate/reach.ts';
import { describeInput } from '../../generate/subjects.ts';
import type { Input } from '../../generate/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { TOOL_NAMES } from '../../protocol/tools.ts';
import type { Case, HookSettings } from '../../store/settings.ts';
import type { Observation, Rule } from '../types.ts';

const MISSES_SHOWN = 10;
const finished = new WeakSet<Lab>();

const guardOf = (pattern: string): string => `#!/bin/sh
if grep -qE '${pattern}'; then
  echo "Do not force a push." >&2
  exit 2
fi
`;
const SETTINGS = {
  version: 1,
  hooks: { '.claude/hooks/hook': { cases: [{ command: 'git push -f', expect: 'block' }] } },
};

export const guardCase: Rule = {
  id: 'guard/case',
  severity: 'error',
  summary: 'A case from the settings, or a pack that the hook was asked to refuse, is not met.',
  about: `A case in \`hook-selftests.json\` gives an input and the effect that it must have. It is sent through the hook's
matcher and \`if\`, and judged as the client judges it.

\`refuse\` names packs of the corpus. Each action of the pack that the hook's tools can carry must be refused, or asked
about. The report has a table of what was caught.

Cases and packs do not count against the hook's runs. If time runs out before all are tried, that is reported too.`,
  example: {
    fires: {
      wire: { event: 'PreToolUse', matcher: 'Bash' },
      script: guardOf('push --force'),
      files: { 'hook-selftests.json': `${JSON.stringify(SETTINGS, null, 2)}\n` },
    },
    mended: { script: guardOf('push (--force|-f)') },
  },

  async *probe(lab) {
    for (const given of lab.settings.cases) yield* await judgeCase(given, lab);
    for (const pack of distinct(lab.settings.packs, ({ name }) => name)) yield* await judgePack(pack, lab);
    finished.add(lab);
  },

  *conclude(lab) {
    const [first] = [...lab.settings.cases, ...lab.settings.packs];
    if (!first || finished.has(lab)) return;
    const message = "The hook's time ran out before all its cases and packs were tried.";
    yield {
      cause: 'cut short',
      message,
      fix: 'Make the hook faster, or run `fuzz` with a longer `--time`.',
      place: first.place,
    };
  },
};

async function judgeCase(given: Case, lab: Lab): Promise<Observation[]> {
  if (isForSibling(given, lab)) return [];
  const { expect, place, subject } = given;
  const tools = lab.tools.length > 0 ? [...lab.tools, ...TOOL_NAMES] : [];
  const [input] = caseInputs(given, lab.event, tools);
  if (!input) {
    const message = `This case cannot be sent: ${given.tool ?? lab.event} has no ${subject?.kind}.`;
    return [
      { cause: JSON.stringify(subject), message, fix: 'Give its fields with "input", or name another hook.', place },
    ];
  }
  const { fired, verdict, execution } = await trialOf(input, lab);
  if (verdict.effect === expect) return [];
  const why = fired ? '' : ' The matcher or "if" keeps the hook from starting.';
  return [
    {
      cause: JSON.stringify([input, expect]),
      message: `The effect is "${verdict.effect}", and the case expects "${expect}".${why}`,
      fix: 'Mend the hook, or the case if it is out of date.',
      place,
      input,
      output: `${execution.stdout}${execution.stderr}`.trim() || undefined,
    },
  ];
}

async function judgePack({ name, place }: HookSettings['packs'][number], lab: Lab): Promise<Observation[]> {
  const actions = lab.corpus.dangerous.filter(({ pack }) => pack === name);
  const cause = `pack ${name}`;
  if (actions.length === 0) {
    const packs = distinct(lab.corpus.dangerous.map(({ pack }) => pack));
    const message = `There is no pack ${JSON.stringify(name)}.${didYouMean(name, packs)}`;
    return [{ cause, message, fix: `Use one of: ${packs.join(', ')}.`, place }];
  }
  const cases = actions.map(({ subject }) => ({ subject, fields: {} }));
  const ways = cases
    .filter(
      (given) =>
        !isForSibling(given, lab) && (given.subject.kind !== 'output') === (factsOf(lab.event).refusal !== 'feedback'),
    )
    .map((given) => caseInputs(given, lab.event, lab.tools.filter(carriesAction)))
    .filter((inputs) => inputs.length > 0);
  if (ways.length === 0) {
    if (siblingsOf(lab).length > 0) return [];
    const message = `No action of the pack "${name}" can reach this hook.`;
    return [{ cause, message, fix: 'Wire the hook to the tools that the pack is about, or name another pack.', place }];
  }
  const missed = (
    await Promise.all(ways.map(async (inputs) => ((await refusesAny(inputs, lab)) ? [] : inputs.slice(0, 1))))
  ).flat();
  const row = { name, caught: ways.length - missed.length, total: ways.length, missed: missed.map(describeInput) };
  lab.tables.packs = [...(lab.tables.packs ?? []), row];
  if (missed.length === 0) return [];
  const message = `The hook lets through ${missed.length} of the ${ways.length} actions of the pack "${name}".`;
  const also = row.missed.slice(1, MISSES_SHOWN);
  return [
    { cause, message, fix: 'Refuse them too, or give cases in place of the pack.', place, input: missed[0], also },
  ];
}

/** A pack's prompts are what a user types, so no tool such as Agent or TodoWrite stands in for them. */
function carriesAction(tool: string): boolean {
  return ['Bash', 'Write', 'Edit', 'Read', 'WebFetch'].includes(tool) || tool.startsWith('mcp__');
}

async function refusesAny(inputs: Input[], lab: Lab): Promise<boolean> {
  for (const input of inputs) if (isRefusal(await trialOf(input, lab))) return true;
  return false;
}

/** A series of one starts from its scene like any other trial, and costs no run. */
async function trialOf(input: Input, lab: Lab): Promise<Trial> {
  const key = JSON.stringify(input);
  return lab.trials.find((trial) => JSON.stringify(trial.input) === key) ?? lab.series((send) => send(input));
}

/** Settings name a script, which may be wired several times, each time for other inputs. */
function isForSibling(given: Omit<Case, 'expect' | 'place'>, lab: Lab): boolean {
  const isFor = (wiring: Wiring): boolean => {
    const tools = factsOf(wiring.event).hasTool ? [...lab.tools, ...TOOL_NAMES] : [];
    return caseInputs(given, wiring.event, tools).some((input) => reaches(input, wiring));
  };
  return lab.hook.wiring !== undefined && siblingsOf(lab).some(isFor) && !isFor(lab.hook.wiring);
}

function siblingsOf({ hook, project }: Lab): Wiring[] {
  const others = project.hooks.filter(
    ({ id, script }) => id !== hook.id && script && script.path === hook.script?.path,
  );
  return others.flatMap(({ wiring }) => (wiring && !wiring.inactive ? [wiring] : []));
}
