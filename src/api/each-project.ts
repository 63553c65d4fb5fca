import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { CheckOptions } from '../engine/options.ts';
import { type NestedScope, splitScope } from '../engine/scope/nested.ts';
import { findScope, type Scope } from '../engine/scope/scope.ts';
import { openTree } from '../engine/scope/tree.ts';
import type { Report } from '../result/types.ts';
import { upwards } from '../support/system/paths.ts';
import { realPath } from '../support/system/stat.ts';
import { addNestedReport } from './nested-report.ts';

export interface CheckedProject {
  root: string;
  report: Report;
  /** Those that check this project again. */
  options: CheckOptions;
  isWhole: boolean;
}

export interface CheckedProjects {
  root: string;
  /** Of all the projects. */
  report: Report;
  /** The project itself, then those in its subfolders that have settings or a baseline of their own. */
  projects: CheckedProject[];
}

type Check = (scope: Scope, options: CheckOptions) => Promise<Report>;

/** Has `check` look at the working tree or at what is staged, once for each project with its own settings. */
export async function checkEachProject(options: CheckOptions, check: Check): Promise<CheckedProjects> {
  const began = performance.now();
  const tree = options.tree ?? (await openTree(options));
  try {
    const scope = findScope(options, tree);
    const { outer, nested } = splitScope(scope, options);
    const checkPart = async (part: Scope, own: CheckOptions): Promise<CheckedProject> => {
      // `--time` is for the whole run.
      const time = options.time && options.time * (part.chosen.length / scope.chosen.length || 1);
      const report = tree.restore(await check(part, { ...own, time }));
      return { root: tree.restore(part.project.root), report, options: own, isWhole: part.isWhole };
    };

    const first = await checkPart(outer, options);
    const { root } = first;
    const projects = [first];
    let report = first.report;
    for (const part of nested) {
      if (options.signal?.aborted) break;
      const checked = await checkPart(part, { ...optionsFor(part, root, options), seed: report.seed });
      projects.push(checked);
      report = addNestedReport(report, checked.report, part);
    }
    if (report.findings.some(({ severity }) => severity !== 'note')) {
      const { withMends } = await import('../fix/proposals.ts');
      report = { ...report, findings: tree.restore(withMends(report.findings, scope.project)) };
    }
    const seconds = Math.round(performance.now() - began) / 1000;
    const unstaged = tree.unstaged?.length ? { unstaged: tree.unstaged } : {};
    return { root, projects, report: { ...report, seconds, ...folderInRepository(root), ...unstaged } };
  } finally {
    tree.close();
  }
}

/** The project is named as a path, so that the commands in its findings work from where the run started. */
function optionsFor({ folder, outerIds }: NestedScope, root: string, options: CheckOptions): CheckOptions {
  const path = relative(realPath(resolve(options.cwd ?? '.')), join(root, folder));
  const innerIds = new Map([...outerIds].map(([inner, outer]) => [outer, inner]));
  const saved = options.saved?.map((finding) => ({ ...finding, hook: innerIds.get(finding.hook ?? '') ?? null }));
  return { ...options, paths: [path || '.'], saved };
}

function folderInRepository(root: string): Pick<Report, 'folder'> {
  const top = upwards(root).find((folder) => existsSync(join(folder, '.git'))) ?? root;
  return top === root ? {} : { folder: relative(top, root) };
}
