const EXIT_2 =
  /\b(?:_?exit|exitCode|SystemExit|Exit|return)\s*[(=]?\s*(?:.{0,60}[?:]\s*)?2\b(?![.>\d]| [-+*/] )|\b\w*(?:block|deny|refuse)\w*\s*=\s*2\b|exit\(\s*2 if/i;
const IN_JSON =
  /(?:permissionDecision|decision|behavior)\\?["'\]]*\s*(?::|=>?)[^,}\n]*\b(?:deny|block|ask|defer)\b|["']?continue\\?["']?\s*:\s*false/i;
const BY_VARIABLE = /["'\s](?:deny|block|ask)["'\s]/;
const FAILS = /\b(?:exit|exitCode|SystemExit|Exit)\s*[(=]?\s*(?:[1-9]|["'$]|\w+\()|\b(?:die|abort|throw|raise)\b/;
const OTHER_DECISION = /permissionDecision|updatedInput|\bdecision\b|\bbehavior\b/;

const REFUSING_WORDS =
  /\b(?:block(?:ed|ing)?|den(?:y|ied)|refus\w+|forbid\w*|reject\w*|prohibited|not (?:allowed|permitted))\b/i;

/** The code has a way to refuse, whether or not it works. */
export function mayRefuse(code: string): boolean {
  return (
    EXIT_2.test(code) || IN_JSON.test(code) || (/permissionDecision|behavior/.test(code) && BY_VARIABLE.test(code))
  );
}

/** The code may refuse, approve or change a call, or try to. */
export function mayDecide(code: string): boolean {
  return mayRefuse(code) || OTHER_DECISION.test(code) || (FAILS.test(code) && REFUSING_WORDS.test(code));
}
