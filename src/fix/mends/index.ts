import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Project } from '../../discover/types.ts';
import { distinct } from '../../support/lists.ts';
import { configFolder } from '../../support/system/claude-folders.ts';
import { isWithin } from '../../support/system/paths.ts';
import { realPath } from '../../support/system/stat.ts';
import { withLineEndsOf } from '../../support/text/line-ends.ts';
import type { Change, Mend, Mender, Problem } from '../types.ts';
import { NotEditable } from '../wiring/editor.ts';
import { properAnswer } from './answers.ts';
import { seconds, soundEntries } from './entries.ts';
import { liveCondition, liveMatcher } from './filters.ts';
import { realField, realToolName, streamsByNumber, variablesFromPayload, withoutShell } from './input.ts';
import { anchoredPaths, anyCheckout, fromRoot } from './paths.ts';
import { asContext, encoded, jsonOnStdout, noiseOnStderr } from './prints.ts';
import {
  exitTwo,
  exitTwoAfterWords,
  failureAsFeedback,
  loopGuard,
  reasonOnStderr,
  unsilenced,
  waitedFor,
} from './refusals.ts';
import { marker, plainLineEnds, runBit, shebang, underBash } from './scripts.ts';
import { quotedFolders, wholeFilePath } from './splitting.ts';

/** By rule, and then by cause. `*` stands for any other cause. */
const MENDERS: Record<string, Record<string, Mender[]>> = {
  'answer/does-not-block': {
    'exit code': [exitTwo, failureAsFeedback],
    'exit 0': [exitTwoAfterWords],
    'on stderr': [jsonOnStdout],
    async: [waitedFor],
    swallowed: [unsilenced],
  },
  'answer/ignored': { '*': [properAnswer] },
  'answer/malformed': { 'does not parse': [encoded], '*': [noiseOnStderr] },
  'answer/no-reason': { stderr: [reasonOnStderr], json: [properAnswer] },
  'answer/unheard': { stdout: [asContext], stderr: [asContext] },
  'effect/injection': { executed: [withoutShell] },
  'input/crash': { streams: [streamsByNumber] },
  'input/phantom': { '*': [variablesFromPayload, realField, realToolName] },
  'loop/unbounded': { holds: [loopGuard] },
  'portable/shell': { '*': [underBash] },
  'selftest/undeclared': { '*': [marker] },
  'wiring/cannot-start': {
    'no-run-bit': [runBit],
    crlf: [plainLineEnds],
    'no-shebang': [shebang],
    'missing-script': [anchoredPaths],
    'plugin-root': [anchoredPaths],
    'bare-name': [anchoredPaths],
  },
  'wiring/fragile-path': {
    space: [quotedFolders],
    'split path': [wholeFilePath],
    subfolder: [anchoredPaths, fromRoot],
    checkout: [anyCheckout],
  },
  'wiring/invalid': { '*': [soundEntries] },
  'wiring/never-fires': { matcher: [liveMatcher], if: [liveCondition] },
  'wiring/timeout-unit': { '*': [seconds] },
  'wiring/unknown-key': { '*': [soundEntries] },
};

/** The mends to try for a finding, the best first. It reads files, and runs nothing. */
export function mendsFor(problem: Problem): Mend[] {
  const { rule, cause, severity, plugin } = problem.finding;
  if (severity === 'note' || plugin) return [];
  const byCause = MENDERS[rule] ?? {};
  const menders = byCause[Object.hasOwn(byCause, cause) ? cause : '*'] ?? [];
  const mends = menders.flatMap((mender) => unlessNotEditable(() => [...mender(problem)]));
  return distinct(mends, ({ change }) => JSON.stringify([change.path, change.edits]))
    .filter(({ change }) => isOurs(change, problem.project))
    .map((mend) => ({ ...mend, change: withOwnLineEnds(mend.change) }));
}

function unlessNotEditable(make: () => Mend[]): Mend[] {
  try {
    return make();
  } catch (error) {
    if (error instanceof NotEditable) return [];
    throw error;
  }
}

/** Only the project's own files can be tried on a copy. Text that is no UTF-8 could not be written back as it was. */
function isOurs({ path, source }: Change, { root }: Project): boolean {
  const setUp = realPath(configFolder(realPath(homedir())));
  const real = realPath(path);
  const isInstalled = isWithin(real, realPath(join(setUp, 'plugins'))) || real.includes('/node_modules/');
  return isWithin(real, root) && !isWithin(root, setUp) && !isInstalled && !source.includes('\uFFFD');
}

function withOwnLineEnds(change: Change): Change {
  return {
    ...change,
    edits: change.edits.map((edit) => ({ ...edit, text: withLineEndsOf(change.source, edit.text) })),
  };
}
