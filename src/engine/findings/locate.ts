import { relative } from 'node:path';
import type { Hook, Project } from '../../discover/types.ts';
import { relatedFiles } from '../../discover/uses/related.ts';
import type { Diagnostic } from '../../rules/types.ts';
import type { SourceModel } from '../../source/model.ts';
import { modelOf } from '../../source/model.ts';
import type { Spot } from '../../source/spots.ts';
import { placeOfSpot, spotAt, spotOfText } from '../../source/spots.ts';
import type { Place } from '../../support/text/place.ts';

const LONGEST_LINE = 2000;

/** The spot in the hook's source that a diagnostic is about. */
export function spotOf({ place, names, at, result }: Diagnostic, model: SourceModel): Spot | undefined {
  if (place) {
    const file = model.files.find((one) => one.path && one.file === place.file);
    return file && spotAt(model, { path: file.path, line: place.line });
  }
  const named = names === undefined ? undefined : spotOfText(model, names, result?.trace?.lines);
  const { decision, trace } = result ?? {};
  const last = trace?.lines.at(-1);
  const parts = {
    test: decision?.test,
    message: decision?.message,
    exit: decision?.exit ?? (last && spotAt(model, last)),
  };
  return named ?? (at && (parts[at] ?? parts.exit ?? parts.message));
}

/** Where the spot is not known, the script's first line, or else the wiring. */
export function placeOfDiagnostic(diagnostic: Diagnostic, hook: Hook | undefined, project: Project): Place {
  if (diagnostic.place) return diagnostic.place;
  const spot = hook && (diagnostic.names || diagnostic.at) && spotOf(diagnostic, modelOf(hook, project));
  if (spot) return placeOfSpot(spot);
  return hook?.script
    ? { file: hook.script.file, line: 1, column: 1 }
    : (hook?.wiring?.place ?? { file: '.', line: 1, column: 1 });
}

export function sourceLineAt({ file, line }: Place, project: Project, hook?: Hook): string | undefined {
  const scripts = [hook?.script, ...(hook?.wiring?.started.map(({ script }) => script) ?? [])];
  const known = [...scripts, ...project.wiringFiles].find((one) => one?.file === file);
  const related = (): { source: string } | undefined =>
    hook?.script && relatedFiles(hook.script, project).find(({ path }) => relative(project.root, path) === file);
  return (known ?? related())?.source.split('\n')[line - 1]?.trimEnd().slice(0, LONGEST_LINE);
}
