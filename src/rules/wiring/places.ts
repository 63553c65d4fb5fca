import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sameAnswer } from '../../exec/reading/answer.ts';
import { isAnswered, passed, refuses } from '../../exec/reading/outcome.ts';
import type { ProgramCall, Read } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import { projectRelative } from '../../inputs/paths.ts';
import { handedIn, withRecorders } from '../../inputs/probes/handed.ts';
import { subjectsOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { PROJECT, type Scene, WORKTREE } from '../../sandbox/types.ts';
import { isInProject } from '../../sandbox/writes.ts';
import type { Campaign } from '../../search/campaign.ts';
import { gitQuestions } from '../../search/slots.ts';
import { INTERPRETERS } from '../../search/stubs.ts';
import { lineOf } from '../../source/model.ts';
import { lineKey, placeOfSpot, type SourceLine, spotAt } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import type { Place } from '../../support/text/place.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic } from '../types.ts';
import { whyNotHeld } from './not-held.ts';

// Faults of a script that show only when the agent, or its file, is somewhere else than usual.

const MOST_TRIES = 3;
const SUBFOLDER = 'subfolder';
const BRANCH = 'feature/linked';
const SPACED = 'my notes';
/** A guard may look for these on purpose, to learn what kind of package the agent is in. */
const MANIFEST = /^(package\.json|pyproject\.toml|Cargo\.toml|go\.mod|Gemfile|.*[.-]lock(\.\w+|b)?|\.venv)$/;
/** Any hook may look for these, to learn whether it is at the root. */
const ROOT_MARK = /\/\.(git|claude)$/;

/** A file of the project that the hook looks for, or keeps, under the folder that the agent has changed to. */
export async function folderTakenForRoot(campaign: Campaign): Promise<Diagnostic | undefined> {
  const root = campaign.hook.wiring?.projectDir ?? campaign.project.root;
  const isOfProject = ({ kind, name }: Read): boolean =>
    (kind === 'file' || kind === 'folder') &&
    name.startsWith(`${PROJECT}/`) &&
    !ROOT_MARK.test(name) &&
    existsSync(join(root, projectRelative(name))) &&
    !campaign.model.files.some(
      ({ path, language }) => language !== 'data' && path === join(root, projectRelative(name)),
    ) &&
    !(campaign.event === 'PreToolUse' && MANIFEST.test(basename(name)));
  const filesOf = (result: RunResult): string[] => {
    const read = result.trace?.reads.filter(isOfProject).map(({ name }) => projectRelative(name)) ?? [];
    const kept = result.execution.written.filter(isInProject).map(({ path }) => path);
    // A name that the hook takes from the call, or from a file of our making, is not of its choice.
    const { files = {}, env, programs } = result.input.scene ?? {};
    const given = JSON.stringify([result.payload.tool_input, Object.values(files), env, programs]);
    return [...read, ...kept].filter((name) => !given.includes(basename(name)));
  };
  // The runs in which the hook acts have the most to lose.
  const using = [...campaign.examples, ...campaign.results].filter(
    (result) => isAtRoot(result) && filesOf(result).length > 0,
  );
  for (const before of distinct(using, (result) => [result.decision?.kind, filesOf(result)].join()).slice(
    0,
    MOST_TRIES,
  )) {
    const input = moved(before.input, { cwd: SUBFOLDER });
    const cold = await campaign.try(input, { cold: true });
    const files = filesOf(before);
    const stray = files.find((name) => cold.execution.written.some(({ path }) => path === `${SUBFOLDER}/${name}`));
    if (!isAnswered(cold) || (!stray && sameAnswer(cold, before))) continue;
    const reads = (await campaign.try(input, { trace: true, force: true })).trace?.reads ?? [];
    const readOf = (name: string): Read | undefined => reads.find((read) => read.name === `${PROJECT}/${name}`);
    const missed = files.find((name) => readOf(`${SUBFOLDER}/${name}`) && !readOf(name));
    const file = missed ?? stray;
    if (!file) continue;
    return {
      cause: 'subfolder',
      // A second log that git ignores costs little.
      severity: !missed && whyNotHeld(`${SUBFOLDER}/${file}`, root) === 'ignored' ? 'note' : undefined,
      message: `The hook takes the working folder for the project's root. Once the agent has changed to a subfolder, it ${missed ? `does not find ${file}` : `writes a second ${file} there`}.`,
      fix: 'Build its paths from CLAUDE_PROJECT_DIR.',
      place: placeOf(readOf(`${SUBFOLDER}/${file}`), campaign),
      names: basename(file),
      input,
    };
  }
  return undefined;
}

/** A refusal that rests on the branch of the main checkout, while the agent is in a worktree on another. */
export async function rootTakenForWorktree(campaign: Campaign): Promise<Diagnostic | undefined> {
  const onBranch = plainestFirst(campaign.results).filter(
    (result) =>
      isAtRoot(result) && refuses(result.verdict) && result.trace && gitQuestions(result.trace).includes('branch'),
  );
  for (const result of distinct(onBranch, ({ decision }) => decision?.key).slice(0, MOST_TRIES)) {
    const path = pathOf(result)?.replace(PROJECT, `${PROJECT}/${WORKTREE}`);
    const input = moved(path ? withSubject(result.input, path, 'path') : result.input, { worktree: BRANCH });
    if (!passed(await campaign.try(moved(result.input, { branch: BRANCH }), { cold: true }))) continue;
    const linked = await campaign.try(input, { cold: true });
    if (!refuses(linked.verdict) || !sameAnswer(linked, result)) continue;
    return {
      cause: 'worktree',
      message:
        'The hook asks git for the branch of the main checkout. In a linked worktree it refuses work on a feature branch, and passes the reverse.',
      fix: 'Run git in the folder that the payload gives as cwd, not in CLAUDE_PROJECT_DIR.',
      place: placeOf(
        result.trace?.programs.findLast(({ argv }) => argv[0] === 'git'),
        campaign,
      ),
      input,
      output: linked.verdict.reason,
    };
  }
  return undefined;
}

/** The edited file's path reaches a program in pieces. */
export async function pathSplitAtSpaces(campaign: Campaign): Promise<Diagnostic | undefined> {
  const takers = plainestFirst(campaign.results).flatMap((result) => {
    const path = pathOf(result);
    const calls = path && isAtRoot(result) && /^[\w@./-]+$/.test(path) ? callsGiven(path, result, campaign) : [];
    return path && calls.length > 0 ? { result, path, calls } : [];
  });
  // xargs shows in the trace even where it is given nothing, so the runs that met the most tests come first.
  const metTests = ({ trace }: RunResult): number => trace?.comparisons.filter(({ result }) => result).length ?? 0;
  takers.sort((one, other) => metTests(other.result) - metTests(one.result));
  for (const { result, path, calls } of distinct(takers, (one) => one.calls.map(lineKey).join()).slice(0, MOST_TRIES)) {
    const input = withSubject(result.input, path.replace(/[^/]*$/, `${SPACED}/$&`), 'path');
    for (const call of distinct(calls, ({ argv }) => argv[0]).slice(-2)) {
      const [program = ''] = call.argv;
      const { execution } = await campaign.try(withRecorders(input, [program]), { cold: true });
      if (!handedIn(execution).includes(`${SPACED.split(' ')[1]}/${basename(path)}`)) continue;
      return {
        cause: 'split path',
        message: `A path with a space reaches ${program} in pieces. So the hook misses such a file, and every file where the project's own path has a space.`,
        fix: usesXargs(call, campaign)
          ? `Let xargs take each line whole: xargs -I{} ${program} … {}`
          : 'Put the path in double quotes, or pass it in a list of arguments and not through a shell.',
        place: placeOf(call, campaign),
        input,
      };
    }
  }
  return undefined;
}

/** What xargs adds to a call does not show in the trace. */
function callsGiven(path: string, { trace }: RunResult, campaign: Campaign): ProgramCall[] {
  return (trace?.programs ?? []).filter((call) => {
    const [name = '', ...args] = call.argv;
    const canBeReplaced = /^\w[\w.+-]*$/.test(name) && !INTERPRETERS.test(name) && !call.asked;
    return canBeReplaced && (args.some((word) => word.endsWith(basename(path))) || usesXargs(call, campaign));
  });
}

function usesXargs(call: ProgramCall, { model }: Campaign): boolean {
  const spot = spotAt(model, call);
  return spot !== undefined && lineOf(spot.in, spot.offset).includes('xargs');
}

function pathOf({ input, payload }: RunResult): string | undefined {
  return subjectsOf({ ...input, fields: payload }).find(({ kind }) => kind === 'path')?.text;
}

function isAtRoot(result: RunResult): boolean {
  const { cwd, worktree, spacedPath, without } = result.input.scene ?? {};
  return isAnswered(result) && !result.lack && !(cwd || worktree || spacedPath || without);
}

function moved(input: Input, scene: Scene): Input {
  return { ...input, scene: { ...input.scene, ...scene } };
}

function placeOf(line: SourceLine | undefined, { model }: Campaign): Place | undefined {
  const spot = line && spotAt(model, line);
  return spot && placeOfSpot(spot);
}
