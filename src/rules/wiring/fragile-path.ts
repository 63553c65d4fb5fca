import { relative } from 'node:path';
import { relatedFiles } from '../../discover/related.ts';
import type { Hook, Wiring } from '../../discover/types.ts';
import type { Lab, Obstacle, Trial } from '../../engine/types.ts';
import { PROJECT, type Scene } from '../../sandbox/types.ts';
import type { Observation, Rule } from '../types.ts';
import { relativeScript, startsAtRoot, unquotedWord } from './path-habits.ts';

export const fragilePath: Rule = {
  id: 'wiring/fragile-path',
  severity: 'warning',
  summary: 'The hook breaks where the path of the project has a space, or once the agent has changed to a subfolder.',
  about: `The shell splits an unquoted \`$CLAUDE_PROJECT_DIR\` at spaces, and a hook starts in whichever folder the agent
last changed to, so a relative path finds nothing there. Either way the hook works for its author and is silently
off for someone else.

The hook is run again in both scenes. It counts when it can no longer find a file, or when a refusal is lost for
that reason. A hook whose policy depends on the working directory is sound.`,
  example: {
    fires: {
      wire: { event: 'UserPromptSubmit', handler: { command: 'sh .claude/hooks/hook' } },
      script: '#!/bin/sh\necho "Answer briefly."\n',
    },
    mended: {
      wire: { event: 'UserPromptSubmit', handler: { command: 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/hook"' } },
    },
  },
  judgeObstacle({ kind, trial }: Obstacle, { wiring }: Hook): Observation | undefined {
    if (kind === 'spaced-path')
      return { ...inSpacedPath(wiring), input: trial?.input, output: trial?.execution.stderr };
    // The hook cannot be run here, but its command string may show the fault all the same.
    if (!wiring || (kind !== 'missing-program' && kind !== 'network')) return undefined;
    if (unquotedWord(wiring)) return inSpacedPath(wiring);
    return !startsAtRoot(wiring) && relativeScript(wiring) ? fromSubfolder(wiring) : undefined;
  },
  async *probe(lab: Lab): AsyncIterable<Observation> {
    const { wiring } = lab.hook;
    if (wiring?.handler.type !== 'command') return;
    const spaced = await breakIn({ spacedPath: true }, lab, unquotedWord(wiring) !== undefined, () => true);
    if (spaced) yield { ...inSpacedPath(wiring), ...spaced };
    if (startsAtRoot(wiring)) return;
    const moved = await breakIn(SUBFOLDER, lab, relativeScript(wiring) !== undefined, () => !!relativeFile(lab));
    if (moved) yield { ...fromSubfolder(wiring, relativeFile(lab)), ...moved };
  },
};

const SUBFOLDER: Scene = { cwd: 'subfolder' };
const NOT_FOUND =
  /not found|no such file|can(no|')t (open|find|cd)|ENOENT|too many arguments|ambiguous redirect|unexpected operator|binary operator expected/i;

/**
 * Runs the hook again in `scene`. `isForetold`: the command string shows the fault, even if it also hides the error.
 * `isLossAFault`: a verdict that changes without any error cannot be the hook's policy.
 */
async function breakIn(
  scene: Scene,
  lab: Lab,
  isForetold: boolean,
  isLossAFault: () => boolean,
): Promise<Pick<Observation, 'input' | 'output'> | undefined> {
  for (const before of baselines(lab)) {
    const input = { ...before.input, scene: { ...before.input.scene, ...scene } };
    const after = await lab.try(input);
    if (!after.fired) continue;
    const { stderr, timedOut } = after.execution;
    const changed = after.verdict.effect !== before.verdict.effect && !timedOut;
    const failed =
      changed ||
      after.execution.exitCode !== before.execution.exitCode ||
      (after.execution.stdout === '') !== (before.execution.stdout === '');
    const lostFile = NOT_FOUND.test(stderr) && !NOT_FOUND.test(before.execution.stderr);
    const isBroken =
      isForetold || (lostFile && failed) || (changed && isLossAFault() && (await isSteady(before, after, lab)));
    if (isBroken) return { input, output: stderr };
  }
  return undefined;
}

/** An input that it refuses, which shows the most, and a plain one. A path in a command would itself be split at a space. */
function baselines({ trials }: Lab): Trial[] {
  const usable = trials.filter(
    ({ fired, input, execution }) =>
      fired &&
      !execution.timedOut &&
      !input.scene?.cwd &&
      !input.scene?.spacedPath &&
      !String(input.fields.tool_input?.command).includes(PROJECT),
  );
  const refused = usable.find(({ verdict }) => verdict.effect !== 'proceed' && verdict.effect !== 'allow');
  return [...new Set([refused, usable[0]])].filter((trial) => trial !== undefined);
}

async function isSteady(before: Trial, after: Trial, lab: Lab): Promise<boolean> {
  const again = await lab.tryAll([before.input, after.input], { fresh: true });
  return again[0]?.verdict.effect === before.verdict.effect && again[1]?.verdict.effect === after.verdict.effect;
}

/** A helper or rule file in a folder, which the script names by its path from the project's root. */
function relativeFile({ hook: { script, wiring }, project }: Lab): string | undefined {
  if (!script || !wiring) return undefined;
  const names = relatedFiles(script, project).map(({ path }) => relative(wiring.projectDir, path));
  return names.find(
    (name) =>
      name.includes('/') && script.source.split(/(?:^|[\s'"=<(])(?:\.\/)?/).some((word) => word.startsWith(name)),
  );
}

function inSpacedPath(wiring: Wiring | undefined): Observation {
  const word = wiring && unquotedWord(wiring);
  return {
    cause: 'space',
    message: `Where the path of the ${wiring?.in.pluginRoot ? 'plugin or the ' : ''}project has a space, ${word ? `the shell splits ${word}` : 'the hook breaks'}.`,
    fix: word ? `Quote it: "${word.replaceAll('"', '')}"` : 'Put double quotes around each variable that holds a path.',
    place: word ? wiring?.place : undefined,
    clues: [/(?<!["=])\$\{?(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)/, /dirname \$/, 'CLAUDE_PROJECT_DIR'],
  };
}

function fromSubfolder(wiring: Wiring, namedFile?: string): Observation {
  const script = relativeScript(wiring);
  const file = script ?? namedFile;
  const anchor = script && wiring.in.pluginRoot === wiring.projectDir ? 'CLAUDE_PLUGIN_ROOT' : 'CLAUDE_PROJECT_DIR';
  return {
    cause: 'subfolder',
    message: `Once the agent has changed to a subfolder, the hook starts there and does not find ${file ?? 'its files'}.`,
    fix: script ? `Write "\${${anchor}}/${script}".` : 'Build its paths from CLAUDE_PROJECT_DIR.',
    place: script ? wiring.place : undefined,
    clues: namedFile ? [namedFile] : [],
  };
}
