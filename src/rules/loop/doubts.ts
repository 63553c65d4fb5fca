import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { omit } from 'es-toolkit';
import { programOf } from '../../exec/trace/program-of.ts';
import type { RunResult } from '../../exec/types.ts';
import { projectRelative, withShortPaths } from '../../inputs/paths.ts';
import { isAnswer } from '../../inputs/stub-files.ts';
import type { Input } from '../../inputs/types.ts';
import { NETWORK_PROGRAMS } from '../../sandbox/outward.ts';
import { ownWrites } from '../../sandbox/writes.ts';
import type { Campaign } from '../../search/campaign.ts';
import { distinct } from '../../support/lists.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { wordsOf } from '../../support/shell/words.ts';
import { failedCalls, isCheck } from '../answer/checks.ts';
import { holds, type Play } from './rounds.ts';

// Grounds to think that a hook which never lets go here does so in a real session, or holds on purpose.

export interface Doubt {
  severity: 'warning' | 'note';
  /** Follows "The hook does not let go". */
  when: string;
}

const MOST_MARKERS = 3;
const OF_MACOS = /^(stat -f|date -[jv])/;
const HIDDEN = /^\/tmp\/|(^|\/)\./;
const FINGERPRINTS = /^md5$|sum$/;

export async function doubtAbout(start: RunResult, { last }: Play, campaign: Campaign): Promise<Doubt | undefined> {
  const marker = await markerOf(start, campaign);
  if (marker) return { severity: 'note', when: `until the agent makes ${withShortPaths(marker)}, as it is told to` };
  const awaited = awaitedFile(start, campaign);
  if (awaited) return { severity: 'warning', when: `while ${withShortPaths(awaited)} is missing` };
  const silent = silentProgram(last ?? start, campaign);
  if (silent) return { severity: 'warning', when: `while ${silent} gives no answer` };
  const [answering] = Object.entries(start.input.scene?.programs ?? {}).find(([, stub]) => isAnswer(stub)) ?? [];
  if (answering) return { severity: 'warning', when: `while ${answering} gives the same answer` };
  const check = failingCheckOf(start, campaign);
  if (check) return { severity: 'warning', when: `while ${check} fails` };
  const variable = await switchOf(start, campaign);
  if (variable) return { severity: 'warning', when: `while ${variable} is set` };
  const flag = await flagFileOf(start, campaign);
  return flag ? { severity: 'warning', when: `while ${withShortPaths(flag)} is there` } : undefined;
}

/** A gate that has no loop guard may be meant to hold until its check passes, which the agent can mostly bring about. */
function failingCheckOf(result: RunResult, campaign: Campaign): string | undefined {
  if (campaign.model.code.includes('stop_hook_active')) return undefined;
  const real = result.trace?.programs.filter((call) => !call.asked && call.status && isCheck(call)) ?? [];
  const [call] = [...failedCalls(result, campaign), ...real];
  return call && basename(programOf(call));
}

function withEmptyFile(input: Input, path: string): Input {
  return { ...input, scene: { ...input.scene, files: { ...input.scene?.files, [path]: '' } } };
}

/** A hidden file that holds the agent by being there. Somebody makes it to switch the loop on, or the agent is told of it. */
async function flagFileOf({ input, verdict }: RunResult, campaign: Campaign): Promise<string | undefined> {
  const { results, setup, project } = campaign;
  const isWritten = (path: string): boolean =>
    setup.peers.writersOf(path).length > 0 ||
    results.some(({ execution }) => execution.written.some((one) => one.path === path && one.change === 'written'));
  const isSwitch = (path: string): boolean => verdict.reason?.includes(basename(path)) || !isWritten(path);
  const flag = Object.keys((input.invented && input.scene?.files) || {}).find(
    (path) => HIDDEN.test(path) && !existsSync(join(project.root, path)) && isSwitch(path),
  );
  return flag && holds(await campaign.try(withEmptyFile(input, flag), { cold: true })) ? flag : undefined;
}

/** A file that the reason names and that ends the hold by being there, which an agent can always bring about. */
async function markerOf({ trace, verdict, input }: RunResult, campaign: Campaign): Promise<string | undefined> {
  const told = verdict.reason ?? '';
  const named = trace?.reads.filter(({ kind, name }) => kind === 'file' && told.includes(basename(name))) ?? [];
  for (const path of distinct(named.map(({ name }) => projectRelative(name))).slice(0, MOST_MARKERS)) {
    if (path in (input.scene?.files ?? {}) || existsSync(join(campaign.project.root, path))) continue;
    const marked = await campaign.try(withEmptyFile(input, path), { cold: true });
    if (marked.execution.exitCode === 0 && !holds(marked)) return path;
  }
  return undefined;
}

/** A file that the hook did not find. Another hook writes it, or the agent is told to, and with it the hook may let go. */
function awaitedFile({ trace, verdict, input }: RunResult, { setup, project, results }: Campaign): string | undefined {
  const has = ({ scene }: Input, path: string): boolean => path in (scene?.files ?? {});
  const paths = trace?.reads.flatMap(({ kind, name }) => (kind === 'file' ? projectRelative(name) : [])) ?? [];
  return paths.findLast((path) => {
    if (has(input, path) || existsSync(join(project.root, path))) return false;
    const isNamed = (verdict.reason ?? '').includes(basename(path));
    if (isNamed && results.some((other) => has(other.input, path) && !holds(other))) return true;
    return (isNamed || path === paths.at(-1)) && setup.peers.writersOf(path).length > 0;
  });
}

/** The real program may well have satisfied the hook, or given it the time or fingerprint by which it lets go. */
function silentProgram({ input, execution }: RunResult, { model }: Campaign): string | undefined {
  const stubs = input.scene?.programs ?? {};
  const outward = execution.calls.find(({ program }) => NETWORK_PROGRAMS.includes(program) && !stubs[program]);
  if (outward || ownWrites(execution.written).length === 0) return outward?.program;
  // These come to run only in later rounds, which are not traced.
  const commands = model.files
    .flatMap(({ language, outline, source }) => (language === 'shell' && outline ? simpleCommands(source) : []))
    .map((command) =>
      wordsOf(command)
        .slice(0, 2)
        .map(({ text }) => text)
        .join(' '),
    );
  const ofMacos = process.platform === 'darwin' ? undefined : commands.find((words) => OF_MACOS.test(words));
  return ofMacos ?? Object.keys(stubs).find((name) => FINGERPRINTS.test(name));
}

/** A variable that the search has set, and without which the hook lets go. */
async function switchOf({ input }: RunResult, campaign: Campaign): Promise<string | undefined> {
  const [name] = Object.keys(input.scene?.env ?? {}).filter((one) => campaign.model.code.includes(one));
  if (!name) return undefined;
  const without = { ...input, scene: { ...input.scene, env: omit(input.scene?.env ?? {}, [name]) } };
  return holds(await campaign.try(without, { cold: true })) ? undefined : name;
}
