import { rankedClues } from '../../generate/seeds/clues.ts';
import { studyOf } from '../../generate/seeds/study.ts';
import { subjectOf } from '../../generate/subjects.ts';
import { distinct } from '../../support/lists.ts';
import { withoutCommentLines } from '../../support/text/comments.ts';
import type { Trial } from '../../trial/types.ts';
import type { Lab } from '../lab.ts';

const CHECK =
  /\\[bs.]|\[\[:|=~|\bgrep\b|\bre\.\w+\(|\.(test|match|includes|(start|end)s[wW]ith)\(|\bif\b|^\s*[^\s(]*\*.*\)/;
const SAYS = /^\s*(echo|printf?|console\.|raise|throw|sys\.stderr)/;
/** The engine passes over those that lie in the self-test. */
const MAX_CLUES = 40;
const LINES_TO_REASON = 4;

/** The lines of the script that may have decided this trial, the likeliest first: checks that name its words, near its reason. */
export function cluesFor({ hook }: Lab, { input, verdict }: Trial): string[] {
  const lines = withoutCommentLines(hook.script?.source ?? '').split('\n');
  const text = subjectOf(input)
    ?.text.slice(0, 300)
    .replace(/@[A-Z]+@/g, '');
  const words = [...new Set(text?.match(/\w{2,}/g))];
  const reasonAt = lineOfReason(lines, verdict.reason ?? '');
  const scored = lines.map((line, index) => {
    const tokens: string[] = line.replace(/\\[a-zA-Z]/g, ' ').match(/\w+/g) ?? [];
    const named = words.filter((word) => tokens.includes(word)).length;
    const distance = reasonAt - index;
    const nearness = distance >= 0 && distance <= LINES_TO_REASON ? 2 - distance / 10 : 0;
    return { line, score: named + (CHECK.test(line) ? nearness + 1.5 : 0) };
  });
  const ranked = scored
    .filter(({ line, score }) => score > 0 && !isMessage(line))
    .sort((one, other) => other.score - one.score);
  return ranked.slice(0, MAX_CLUES).map(({ line }) => line.trim());
}

/** Texts that the hook's source holds or would match, the weightiest first. */
export function samplesIn({ hook, project }: Lab): string[] {
  return distinct(
    rankedClues(studyOf(hook, project).groups().flat()).flatMap(({ samples }) =>
      samples.map((sample) => sample.trim()),
    ),
  );
}

function isMessage(line: string): boolean {
  return SAYS.test(line) && !/\| *grep/.test(line);
}

/** The line that holds most of the reason's pairs of words. */
function lineOfReason(lines: string[], reason: string): number {
  const words = reason.slice(0, 300).split(/\s+/);
  const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
  const counts = lines.map((line) => pairs.filter((pair) => line.includes(pair)).length);
  const most = counts.reduce((one, other) => Math.max(one, other), 0);
  return most > 0 ? counts.indexOf(most) : -1;
}
