// What a line of output is for, as far as its words tell.

const ADDRESSES_READER =
  /\b(remind(er)?|remember|don'?t forget|make sure|ensure that|be sure|consider|please|you (must|should|need|may want|have)|(must|should) (be|not|have|use)|instead|prefer|avoid|do not|don't|never|always|before (you|commit|push|merg|finish|end|stop|proceed)\w*|recommend\w*|suggest\w*)\b|\b(warning|tip|hint|important|caution|action required)\W*:|⚠|💡/i;
const COMMANDS_READER =
  /(^|[:.!\]—-] +)\W*(run|re-?run|use|review|update|add|fix|remove|read|verify|check) (?!failed|complete|passed|finished|done|(is|was|has)\b)[a-z`'"/]/im;
const TELLS_OF_FAULT =
  /(?<!\b(0|no) )\b(fail(ed|ures?|ing|s)?|errors?|violations?|problems?|issues?|missing|detected)\b|❌|✗/i;
/** The hook's news of itself: what it does, has done, or cannot do here. */
const LOGS =
  /\b(skip(ping|ped)?|not (installed|available|found)|unavailable|(push|pull|fetch|upload|download|sync) failed|(could not|couldn't|unable to|cannot|failed to) (?!(be )?(auto-?)?fix)\w+|debug|install it)\b|^\W*(\[[^\]]*\] *)*([a-z]+ing\b.*(\.\.\.|…)|\d{4}-\d\d-\d\d)|[✓✔✅]/i;
const PROGRESS = /\b(running|checking|starting)\b.*(\.\.\.|…)\s*$|^(?!.*\b(fail|not?|but)).*\b(passed|succeeded)\b/i;
/** Letters of other scripts, whose words these patterns do not know. */
const NOT_LATIN = /(?!\p{Script=Latin})\p{L}{2}/u;

/** The first line that tells its reader what to do or to mind. */
export function adviceIn(text: string): string | undefined {
  return linesOf(text).find((line) => ADDRESSES_READER.test(line) || COMMANDS_READER.test(line));
}

/** The first line that tells of something wrong in the reader's work. */
export function faultReportIn(text: string): string | undefined {
  return linesOf(text).find((line) => TELLS_OF_FAULT.test(line));
}

/** It says only that the hook has done its work. */
export function isSuccessNotice(text: string): boolean {
  return /^\s*[✓✔✅]/.test(text) && !ADDRESSES_READER.test(text) && !adviceIn(text) && !faultReportIn(text);
}

/** The last line in a script that we cannot read, and that has no sign of a log. */
export function foreignLineIn(text: string): string | undefined {
  return text
    .slice(0, 20_000)
    .split('\n')
    .findLast((line) => NOT_LATIN.test(line) && !LOGS.test(line) && !/(\.\.\.|…)\s*$/.test(line));
}

/** The hook says that this machine lacks one of its tools. */
export function saysItLacksTool(text: string): boolean {
  return /\b(not (installed|available|found (in|on) (your )?\$?PATH)|is required but|please install)\b|not found\b.*\binstall/i.test(
    text,
  );
}

function linesOf(text: string): string[] {
  return text
    .slice(0, 20_000)
    .split('\n')
    .filter((line) => /\w \S/.test(line) && !LOGS.test(line) && !PROGRESS.test(line));
}
