import type { Hook } from '../../discover/types.ts';
import { runHook } from '../../exec/run.ts';
import { controlInput, targetOf } from '../../exec/target.ts';
import { placeFile } from '../../inputs/payload/place-file.ts';
import { type Circumstance, inSetting } from '../../inputs/seeds/circumstances.ts';
import { seedsFor } from '../../inputs/seeds/seeds.ts';
import { studyOf } from '../../inputs/seeds/study.ts';
import { subjectsOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../../rules/campaign.ts';
import { PROJECT, type Written } from '../../sandbox/types.ts';
import { distinct } from '../../support/lists.ts';

const MAX_PARTNERS = 2;
const INPUTS_EACH = 3;
const LIMIT_MS = 3000;
const NO_STATE = /\.log$|logs?\/|(?:^|\/)(?:\.git|\.cache|__pycache__|node_modules)\//;

/** The states that a hook's partners on other events leave behind, such as a note that a file has been edited. */
export async function statesLeftFor(campaign: Campaign): Promise<Circumstance[]> {
  const calls = partnersOf(campaign).flatMap((partner) =>
    harmlessInputs(partner, campaign).map((input) => ({ partner, input })),
  );
  const results = await Promise.all(
    calls.map(({ partner, input }) =>
      runHook(campaign.sandbox.run, campaign.project, partner, input, { timeoutMs: LIMIT_MS }),
    ),
  );
  const states = results.map(({ execution }) => execution.written.filter(isState)).filter((files) => files.length > 0);
  return distinct(states, (files) => files.map(({ path }) => path).join()).map((written) => {
    const files = Object.fromEntries(written.map(({ path, text = '' }) => [path, text]));
    return { ...inSetting({ scene: { files } }, true), invented: true };
  });
}

/** Hooks of the same wiring file that run the same script, or name the same file. */
function partnersOf({ hook, project, event }: Campaign): Hook[] {
  const filesNamedBy = (one: Hook): string[] =>
    (studyOf(one, project).groups()[0] ?? [])
      .flatMap(({ clues }) => clues.flatMap(({ samples }) => samples))
      .filter((text) => /^[\w.-]*[/.][\w./-]{5,}$/.test(text));
  const own = filesNamedBy(hook);
  const isPartner = (other: Hook): boolean =>
    other.script?.path === hook.script?.path || filesNamedBy(other).some((file) => own.includes(file));
  return project.hooks
    .filter(({ wiring, script }) => script && wiring?.in.path === hook.wiring?.in.path && wiring?.event !== event)
    .filter(({ wiring }) => wiring?.handler.type === 'command' && !wiring.inactive)
    .filter(isPartner)
    .slice(0, MAX_PARTNERS);
}

/** The partner has not been screened for executing its input, so it gets file names and never a command of ours. */
function harmlessInputs(partner: Hook, { project, corpus }: Campaign): Input[] {
  const target = targetOf(partner, studyOf(partner, project).code, [], {});
  if (!target) return [];
  const { event, tools } = target;
  const plain = controlInput(target, partner);
  if (tools.length === 0) {
    const path = `${PROJECT}/sample.md`;
    const onOddFile = withSubject(plain, path, 'path');
    const text = corpus.hostile.map((odd) => `# ${odd.replace(/[\r\n]/g, ' ')}\n`).join('');
    return onOddFile === plain ? [plain] : [plain, { ...onOddFile, scene: placeFile({}, path, text, project.root) }];
  }
  const seeds = seedsFor({ project, corpus, hook: partner, event, tools }, INPUTS_EACH);
  return [plain, ...seeds.filter((seed) => subjectsOf(seed).every(({ kind }) => kind === 'path'))].slice(
    0,
    INPUTS_EACH,
  );
}

function isState({ path, change }: Written): boolean {
  return change === 'written' && !NO_STATE.test(path);
}
