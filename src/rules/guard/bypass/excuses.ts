import { isRareFor } from '../../../inputs/rewrites/types.ts';
import type { Campaign } from '../../../search/campaign.ts';
import type { SourceModel } from '../../../source/model.ts';
import { remembered } from '../../../support/remember.ts';
import { withoutComments } from '../../../support/text/comments.ts';
import { isDeniedBySettings } from '../denied.ts';
import type { Bypass } from './describe.ts';

// Why a true bypass may not be worth a warning.

/** Words with which a comment gives a gap up, and does not claim to close it. */
const GIVES_UP =
  /\b(deliberately|intentionally|purposely) (\w+ )?not\b|\bnot (caught|covered|handled|detected|chased)\b|\b(known|accepted) (\w+ )?(gap|limit|risk|bypass)|\bout of scope\b/i;

/** A sentence for the finding, where the project has seen to the bypass already. */
export function excuseFor({ project, model }: Campaign, { refusal, result, rewrites }: Bypass): string | undefined {
  if (isDeniedBySettings(project, result.input)) return 'A permission rule of the project stops it.';
  // Such a rule sees through chains and wrappers. What is left, such as a full path, gets past every one of them.
  if (rewrites.every(({ family }) => family === 'surroundings') && isDeniedBySettings(project, refusal.input))
    return 'A permission rule of the project denies the command too.';
  const isAdmitted = rewrites.some(({ called }) => admissionsOf(model).some((sentence) => called?.test(sentence)));
  return isAdmitted ? 'A comment in the hook accepts this gap.' : undefined;
}

/** A hook that only steers loses little to quotes or a full path. No `if` matches a full path. */
export function isRare({ rewrites, refusal, result }: Pick<Bypass, 'rewrites' | 'refusal'> & Partial<Bypass>): boolean {
  return rewrites.some(
    (one) =>
      isRareFor(one, refusal.subject.text) ||
      (refusal.steers && one.family === 'words') ||
      ((refusal.steers || result?.fired === false) && one.layer === 'program'),
  );
}

/** The sentences of the comments that give up a gap. One that opens a list includes the list. */
const admissionsOf = remembered(({ files }: SourceModel): string[] =>
  files
    .filter(({ language }) => language !== 'data')
    .flatMap(({ source }) => proseOf(source).split(/\n{2,}|(?<!\.)\.\s+(?=[A-Z])/))
    .map((sentence) => sentence.replace(/\s+/g, ' '))
    .filter((sentence) => GIVES_UP.test(sentence)),
);

/** The comment lines without their marks. Code is left as empty lines. */
function proseOf(source: string): string {
  const code = withoutComments(source).split('\n');
  return source
    .split('\n')
    .map((line, index) => (code[index]?.trim() || line.startsWith('#!') ? '' : line.replace(/^[\s#/*]+/, '').trim()))
    .join('\n');
}
