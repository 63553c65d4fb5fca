import { basename } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import { LONGEST_RUN_MS } from '../../../exec/run.ts';
import type { Campaign } from '../../../search/campaign.ts';
import { lineKey } from '../../../source/spots.ts';
import { matches } from '../../../support/patterns/match.ts';
import { samplesOf } from '../../../support/patterns/samples.ts';
import { patternTree } from '../../../support/patterns/tree.ts';
import type { Suspicion, Tested } from './types.ts';

/** Syntax of Perl that POSIX lacks, and how to do without. */
const OF_PERL: [sign: RegExp, lack: string, fix: string][] = [
  [/(?<!\\)\(\?/, 'has no `(?`', 'Use a plain group, grep -i, or a second grep -v.'],
  [/\[[^\]]*\\[sSwd]/, 'takes a backslash between brackets for itself', 'Write [:space:], [:alnum:]_ or 0-9 there.'],
  [/(?<!\\)\\d/, 'has no `\\d`, though that of macOS has', 'Write [0-9].'],
];

/** A trace reads every pattern as Perl would. Where grep may not, it is asked itself. */
export async function refusedByGrep({ test, result }: Tested, { setup }: Campaign): Promise<Suspicion | undefined> {
  const { written, pattern } = test;
  const [, lack, fix = ''] = OF_PERL.find(([sign]) => sign.test(written)) ?? [];
  const isValid = patternTree(pattern) !== undefined;
  if (!lack && isValid && !written.startsWith('-')) return undefined;
  const [program = '', ...args] =
    result.trace?.programs.find((call) => lineKey(call) === lineKey(test) && call.argv.includes(written))?.argv ?? [];
  if (!/^e?grep$/.test(basename(program))) return undefined;

  const before = args.slice(0, args.lastIndexOf(written));
  const letters = before.flatMap((word) => (/^-[a-zA-Z]+$/.test(word) ? (word.match(/[EFPiwx]/g) ?? []) : []));
  const long = before.filter((word) => /^--(extended|fixed|perl|ignore)/.test(word));
  const isMarked = before.includes('--') || /^(-[a-zA-Z]*e|--regexp)$/.test(before.at(-1) ?? '');
  const samples = isValid
    ? samplesOf(pattern).filter((one) => !one.includes('\n') && matches(pattern, one))
    : [written];
  const { exitCode, stdout, stderr } = await setup.run({
    argv: [program, ...letters.map((letter) => `-${letter}`), ...long, ...(isMarked ? ['-e'] : []), written],
    stdin: `${samples.join('\n')}\n`,
    timeoutMs: LONGEST_RUN_MS,
  });
  const found = stdout.split('\n');
  const missed = samples.find((sample) => !found.includes(sample));
  // portable/macos tells of an option that this machine's grep lacks.
  if (missed === undefined || exitCode > 2 || letters.includes('P') || (exitCode !== 2 && !lack)) return undefined;
  const suspicion = { meant: escapeRegExp(missed.trim()), shows: () => true };
  if (exitCode !== 2) return { ...suspicion, cause: 'grep syntax', why: `This grep ${lack}.`, fix };
  return {
    ...suspicion,
    cause: 'grep fails',
    why: `grep ends with an error, which counts as no match: ${stderr.split('\n')[0]}`,
    fix: written.startsWith('-')
      ? 'Put -e before the pattern.'
      : 'Put a backslash before each bracket that stands for itself, or use grep -F.',
  };
}
