import { randomInt } from 'node:crypto';
import { resolve } from 'node:path';
import type { Project } from '../discover/types.ts';
import { Findings } from '../engine/findings/finding.ts';
import type { CheckOptions } from '../engine/options.ts';
import type { Scope } from '../engine/scope/scope.ts';
import { QUICK_SEED } from '../engine/session.ts';
import { eventCosts, notRun } from '../result/hooks.ts';
import { withRepeatsAsNotes } from '../result/repeats.ts';
import type { HookResult, Report } from '../result/types.ts';
import { rulesFor } from '../rules/index.ts';
import type { Rule } from '../rules/types.ts';
import { SandboxUnavailable } from '../sandbox/backends/unavailable.ts';
import { modelOf } from '../source/model.ts';
import { applyBaseline } from '../store/baseline.ts';
import { applySettings } from '../store/filter.ts';
import { type CheckedProjects, checkEachProject } from './each-project.ts';

/** The whole job: discover, run the self-tests, fuzz and judge. Throws `UserError` where it cannot be done. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  return (await checkProject(options)).report;
}

/** The same, with the path of the project that was found. */
export function checkProject(options: CheckOptions): Promise<CheckedProjects> {
  return checkEachProject(options, checkScope);
}

async function checkScope(scope: Scope, options: CheckOptions): Promise<Report> {
  const began = performance.now();
  const { command = 'check', seed = command === 'fuzz' ? randomInt(1, 2 ** 31) : QUICK_SEED } = options;
  const { project, settings, listed, chosen } = scope;
  // Self-tests are run whatever is asked for: a hook's status depends on them.
  const isAsked = (id: string): boolean => options.rules?.includes(id) ?? true;
  const rules = rulesFor(command).filter(({ id, checkSelftest }) => isAsked(id) || checkSelftest);
  const findings = new Findings(project, options);
  options.onProgress?.({ type: 'planned', hooks: chosen.length, seed });
  inspect(scope, rules, findings, options);
  const { results, ...sandbox } = await run(scope, rules, findings, { ...options, seed });

  const resultOf = new Map(results.map((result) => [result.id, result]));
  const hooks = listed.map((hook) => resultOf.get(hook.id) ?? notRun(hook, 'no change can affect it'));
  const report: Report = {
    version: 1,
    command,
    ...sandbox,
    seed,
    seconds: Math.round(performance.now() - began) / 1000,
    interrupted: options.signal?.aborted ?? false,
    hooks,
    findings: applySettings(
      findings.all.filter(({ rule }) => isAsked(rule)),
      settings,
      project,
    ),
    events: eventCosts(listed, hooks),
    problems: project.problems,
    ...(options.sources && { sources: sourcesOf(hooks, project) }),
  };
  if (options.baseline === false) return report;
  const unaccepted = applyBaseline(report, project.root, scope.isWhole);
  return { ...unaccepted, findings: withRepeatsAsNotes(unaccepted.findings) };
}

/** The faults of whole files are reported by the first shard alone. */
function inspect({ project, chosen }: Scope, rules: Rule[], findings: Findings, { shard }: CheckOptions): void {
  const ids = new Set(chosen.map(({ id }) => id));
  for (const rule of rules) {
    for (const diagnostic of rule.inspect?.(project, chosen) ?? []) {
      if (diagnostic.hook ? ids.has(diagnostic.hook.id) : (shard?.index ?? 1) === 1) findings.add(rule, diagnostic);
    }
  }
}

async function run(
  scope: Scope,
  rules: Rule[],
  findings: Findings,
  options: CheckOptions & { seed: number },
): Promise<Pick<Report, 'sandbox' | 'sandboxFailure'> & { results: HookResult[] }> {
  if (scope.chosen.length === 0 && !options.client) return { sandbox: null, results: [] };
  const { withSession } = await import('../engine/session.ts');
  const runHooks =
    options.command === 'mutate'
      ? (await import('../mutate/run.ts')).mutateHooks
      : (await import('../engine/run-hooks.ts')).runHooks;
  try {
    return await withSession(scope, options, async (session) => {
      const { sandbox } = session;
      const results = await runHooks(session, scope.chosen, rules, findings);
      const { client, cwd = '.', signal } = options;
      if (client && !signal?.aborted) {
        const { confirmFindings } = await import('../client/confirm.ts');
        findings.replace(
          await confirmFindings(findings.all, {
            project: scope.project,
            sandbox,
            client: resolve(cwd, client),
            signal,
          }),
        );
      }
      return { sandbox: sandbox.backend, results };
    });
  } catch (error) {
    if (!(error instanceof SandboxUnavailable)) throw error;
    const results = scope.chosen.map((hook) => notRun(hook, 'there is no sandbox'));
    return { sandbox: null, sandboxFailure: error.message, results };
  }
}

function sourcesOf(results: HookResult[], project: Project): Report['sources'] {
  const covered = results.flatMap(({ id, coverage }) =>
    coverage ? project.hooks.filter((hook) => hook.id === id) : [],
  );
  const shown = new Set(
    results.flatMap(({ coverage }) => [...(coverage?.files ?? []), ...(coverage?.sites ?? [])]).map(({ file }) => file),
  );
  const files = covered
    .flatMap((hook) => modelOf(hook, project).files)
    .filter(({ path, file }) => path && shown.has(file));
  return Object.fromEntries(files.map(({ file, source }) => [file, source]));
}
