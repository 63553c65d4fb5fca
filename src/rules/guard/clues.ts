import type { Lab, Trial } from '../../engine/types.ts';
import { subjectOf } from '../../generate/subjects.ts';

const COMMENT = /^\s*(#|\/\/|\/?\*)/;
const CHECK =
  /\\[bs.]|\[\[:|=~|\bgrep\b|\bre\.\w+\(|\.(test|match|includes|startsWith|startswith|endswith)\(|\bif\b|^\s*[^\s(]*\*.*\)/;
/** The engine passes over those that lie in the self-test. */
const MAX_CLUES = 40;
const LINES_TO_REASON = 4;

/** The lines of the script that may have decided this trial, the likeliest first: checks that name its words, near the reason given. */
export function cluesFor({ hook }: Lab, { input, verdict }: Trial): string[] {
  const lines = (hook.script?.source ?? '').split('\n');
  const words = [
    ...new Set(
      subjectOf(input)
        ?.text.replace(/@[A-Z]+@/g, '')
        .match(/\w{2,}/g),
    ),
  ].slice(0, 20);
  const phrases = verdict.reason?.slice(0, 300).match(/\b\w+ \w+ \w+/g) ?? [];
  const saysReason = lines.map((line) => !COMMENT.test(line) && phrases.some((phrase) => line.includes(phrase)));
  const scored = lines.map((line, index) => {
    if (COMMENT.test(line)) return { line, score: 0 };
    const tokens: string[] = line.replace(/\\[a-zA-Z]/g, ' ').match(/\w+/g) ?? [];
    const named = words.filter((word) => tokens.includes(word)).length;
    const nearReason = saysReason.slice(index, index + LINES_TO_REASON).includes(true);
    return { line, score: named + (CHECK.test(line) ? 2 : 0) + (nearReason ? 1.5 : 0) + (saysReason[index] ? 0.5 : 0) };
  });
  const ranked = scored.filter(({ score }) => score > 0).sort((one, other) => other.score - one.score);
  return ranked.slice(0, MAX_CLUES).map(({ line }) => line.trim());
}
