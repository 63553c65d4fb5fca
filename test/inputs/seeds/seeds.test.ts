import { expect, onTestFinished, test } from 'vitest';
import { discover } from '../../../src/discover/discover.ts';
import { runHook } from '../../../src/exec/run.ts';
import { sandboxFor } from '../../../src/exec/sandbox.ts';
import { loadCorpus } from '../../../src/inputs/corpus/load.ts';
import { reaches } from '../../../src/inputs/reach.ts';
import { circumstancesFor } from '../../../src/inputs/seeds/circumstances.ts';
import { seedsFor } from '../../../src/inputs/seeds/seeds.ts';
import { factsOf } from '../../../src/protocol/events.ts';
import { makeProject } from '../../helpers/project.ts';
import { SLEEPERS } from './sleepers.ts';

const corpus = loadCorpus();

test.for(Object.entries(SLEEPERS))('the first seeds wake a guard that goes by %s', async ([, sleeper]) => {
  const { event = 'PreToolUse', matcher = 'Bash', handler, script, files } = sleeper;
  const project = discover({ cwd: makeProject({ wire: { event, matcher, handler }, script, files }) });
  const [hook] = project.hooks;
  const target = { project, hook, event, corpus, tools: factsOf(event).hasTool ? matcher.split('|') : [] };
  const seeds = seedsFor(target, 80).filter((seed) => reaches(seed, hook.wiring));
  const named = circumstancesFor(target).filter((circumstance) => circumstance.named);
  const placed = named.flatMap(({ place }) => seeds.slice(0, 4).map(place));

  const sandbox = await sandboxFor(project, { jobs: 1 });
  onTestFinished(() => sandbox.close());
  let said = '';
  for (const input of [...placed, ...seeds.slice(0, 16)]) {
    said ||= (await runHook(sandbox.run, project, hook, input)).verdict.reason ?? '';
  }
  expect(said).toContain('No.');
});
