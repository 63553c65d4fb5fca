import { basename, parse } from 'node:path';
import { sortBy } from 'es-toolkit';
import { relatedFiles } from '../../discover/uses/related.ts';
import type { RunResult } from '../../exec/types.ts';
import { rankedClues } from '../../inputs/seeds/clues.ts';
import { studyOf } from '../../inputs/seeds/study.ts';
import { subjectOf } from '../../inputs/subjects.ts';
import { distinct } from '../../support/lists.ts';
import { withoutComments } from '../../support/text/comments.ts';
import type { Campaign } from '../campaign.ts';

const CHECK =
  /\\[bs.]|\[\[:|=~|\bgrep\b|\bre\.\w+\(|\.(test|match|includes|(start|end)s[wW]ith)\(|\bif\b|^\s*[^\s(]*\*.*\)/;
const SAYS = /^\s*(echo|printf?|console\.|raise|throw|sys\.stderr)/;
/** The engine passes over those that lie in the self-test. */
const MAX_CLUES = 40;
const LINES_TO_REASON = 4;

interface Evidence {
  /** How much of the refusal's reason stands in the file. */
  ofReason: number;
  /** Checks that name the words of the input, or stand just above the reason. */
  lines: { line: string; score: number }[];
}

/** The lines of the script that may have decided this result, the likeliest first. Where a helper did, its name. */
export function cluesFor({ hook: { script }, project }: Campaign, result: RunResult): string[] {
  if (!script) return [];
  const files = [script, ...relatedFiles(script, project)].map(({ path, source }) => ({
    path,
    ...evidenceIn(source, result),
  }));
  const [best] = sortBy(files, [({ ofReason }) => -ofReason, ({ lines }) => -(lines[0]?.score ?? 0)]);
  if (best && best.path !== script.path) return [basename(best.path), parse(best.path).name];
  return best?.lines.slice(0, MAX_CLUES).map(({ line }) => line.trim()) ?? [];
}

/** Texts that the hook's source holds or would match, the weightiest first. */
export function samplesIn({ hook, project }: Campaign): string[] {
  return distinct(
    rankedClues(studyOf(hook, project).groups().flat()).flatMap(({ samples }) =>
      samples.map((sample) => sample.trim()),
    ),
  );
}

function evidenceIn(source: string, { input, verdict }: RunResult): Evidence {
  const lines = withoutComments(source).split('\n');
  const text = subjectOf(input)
    ?.text.slice(0, 300)
    .replace(/@[A-Z]+@/g, '');
  const words = [...new Set(text?.match(/\w{2,}/g))];
  const { at: reasonAt, pairs } = lineOfReason(lines, verdict.reason ?? '');
  const scored = lines.map((line, index) => {
    const tokens: string[] = line.replace(/\\[a-zA-Z]/g, ' ').match(/\w+/g) ?? [];
    const named = words.filter((word) => tokens.includes(word)).length;
    const distance = reasonAt - index;
    const nearness = distance >= 0 && distance <= LINES_TO_REASON ? 2 - distance / 10 : 0;
    return { line, score: named + (CHECK.test(line) && named + nearness > 0 ? nearness + 1.5 : 0) };
  });
  const likely = scored.filter(({ line, score }) => score > 0 && !isMessage(line));
  return { ofReason: pairs, lines: likely.sort((one, other) => other.score - one.score) };
}

function isMessage(line: string): boolean {
  return SAYS.test(line) && !/\| *grep/.test(line);
}

/** The line that holds most of the reason's pairs of words. */
function lineOfReason(lines: string[], reason: string): { at: number; pairs: number } {
  const words = reason.slice(0, 300).split(/\s+/);
  const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
  const counts = lines.map((line) => pairs.filter((pair) => line.includes(pair)).length);
  const most = counts.reduce((one, other) => Math.max(one, other), 0);
  return { at: most > 0 ? counts.indexOf(most) : -1, pairs: most };
}
