import { basename } from 'node:path';
import type { ProgramCall } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { pathOf } from '../mutate/pool.ts';
import { PROJECT } from '../sandbox/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { distinct, spread } from '../support/lists.ts';

// A written test also runs outside the sandbox, where an installer, a notifier or a request would be real.

/** Interpreters, and the tools with which a hook works on text and on its own files. */
const LEFT_REAL = new Set(
  `sh bash dash zsh python python3 node bun deno tsx perl ruby source . env timeout xargs git jq yq grep egrep fgrep rg sed awk
  gawk cat tac rev tr cut paste head tail wc sort uniq comm diff cmp nl fold column od xxd base64 cksum md5 md5sum shasum
  sha1sum sha256sum iconv expr bc seq printf echo test [ true false basename dirname realpath readlink pwd which ls find
  stat file du date sleep uname hostname id whoami ps mkdir mktemp touch tee cp mv rm rmdir ln chmod flock`.split(
    /\s+/,
  ),
);
const MOST_ROUNDS = 3;
const MOST_RUNS = 24;
const CHANGES_FILES = /^(mkdir|touch|tee|cp|mv|rm|rmdir|ln|chmod)$/;
const SYSTEM_PATH = /^\/(usr|etc|opt|var|s?bin|lib|Library|Applications)\//;

/** The programs of a run that a test must replace by stubs. */
export function programsToStub({ execution, trace }: RunResult, { hook }: Campaign): string[] {
  const isOwn = (name: string): boolean => name.startsWith(PROJECT) || /^[^/@].*\//.test(name);
  const started = (trace?.programs ?? []).flatMap(({ argv: [name = ''], asked }) => (asked || isOwn(name) ? [] : name));
  const launchers = hook.script ? [...hook.script.runner, ...(hook.wiring?.programs ?? []), hook.script.path] : [];
  const isReal = (name: string): boolean =>
    LEFT_REAL.has(basename(name).replace(/^(python3)[\d.]+$/, '$1')) ||
    launchers.some((one) => basename(one) === basename(name));
  return distinct([...execution.calls.map(({ program }) => program), ...started.filter((name) => !isReal(name))]);
}

/** Those of all its runs, as far as a stub on PATH can take their place. */
export function allToStub(campaign: Campaign): string[] {
  const started = campaign.results.flatMap((run) => programsToStub(run, campaign));
  return distinct([...Object.keys(campaign.stubs), ...started]).filter((name) => /^\w[\w.+-]*$/.test(name));
}

/** Makes the runs that started real programs again with stubs, as a test will. Behind a stub there may be more programs. */
export async function addStubbedRuns(campaign: Campaign): Promise<void> {
  const { stubs, results, decisions } = campaign;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const names = allToStub(campaign).filter((name) => !stubs[name]);
    for (const name of names) stubs[name] = { exit: 0, output: '' };
    const real = results.filter((run) => programsToStub(run, campaign).some((name) => names.includes(name)));
    const inputs = spread(distinct(real, pathOf), MOST_RUNS).map(({ input }) => input);
    for (const run of await campaign.tryAll(inputs, { trace: true })) {
      const { decision } = run;
      if (!results.includes(run)) results.push(run);
      if (decision && !decisions.has(decision.key)) decisions.set(decision.key, { decision, results: [run] });
    }
  }
}

/**
 * No stub can take the place of a request from the hook's own code, of a program that it starts by its path, or of a
 * change to the system. And behind a program that failed, its stub would lead the hook where no run has been.
 */
export function canBeContained(run: RunResult, campaign: Campaign): boolean {
  const { input, trace, execution } = run;
  const stubbed = programsToStub(run, campaign).filter(
    (name) => !campaign.model.files.some(({ path }) => path === name),
  );
  const escapes = ({ argv: [name = '', ...args], status, missing, asked }: ProgramCall): boolean => {
    if (!stubbed.includes(name)) return CHANGES_FILES.test(name) && args.some((arg) => SYSTEM_PATH.test(arg));
    const hasFailed = !asked && (missing || Boolean(status)) && !input.scene?.programs?.[name];
    return name.includes('/') || hasFailed;
  };
  return !trace?.hosts.length && !trace?.programs.some(escapes) && !/Read-only file system/i.test(execution.stderr);
}
