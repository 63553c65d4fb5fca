import { placeOf, spelled } from '../../source/mapped-text.ts';
import type { Outline } from '../../source/outline.ts';
import type { Span } from '../../support/text/spans.ts';
import type { Mutation } from '../types.ts';

const LOOP_GUARD = 'stop_hook_active';
const DECISION = /(?<=^|["'])(deny|block|ask|allow|approve)(?=$|\\?["'])/g;
const OPPOSITES: Record<string, string> = {
  deny: 'allow',
  block: 'approve',
  ask: 'allow',
  allow: 'deny',
  approve: 'block',
};

export function exitCodeMutations(_source: string, { exits }: Outline): Mutation[] {
  return exits
    .filter(({ code }) => code === 2)
    .flatMap(({ start, end }) =>
      ['1', '0'].map((text) => ({ start, end, text, change: `turning exit 2 into ${text}` })),
    );
}

export function decisionMutations(_source: string, outline: Outline): Mutation[] {
  return inLiterals(outline, DECISION).map(({ word, ...span }) => {
    const text = OPPOSITES[word] ?? word;
    return { ...span, text, change: `turning "${word}" into "${text}"` };
  });
}

/** Makes the hook read a field that is never sent, in place of `stop_hook_active`. */
export function loopGuardMutations(source: string, outline: Outline): Mutation[] {
  const change = `ignoring ${LOOP_GUARD}`;
  const names = outline.mentions.filter(({ name }) => name === LOOP_GUARD);
  const follows = ({ start }: Span, pattern: RegExp): boolean =>
    pattern.test(source.slice(Math.max(0, start - 40), start));
  const fields = [...inLiterals(outline, new RegExp(LOOP_GUARD, 'g')), ...names.filter((name) => follows(name, /\.$/))];
  const destructured = names.filter((name) => follows(name, /[{,]\s*$/)).slice(0, 1);
  return [
    ...fields.map(({ start, end }) => ({ start, end, text: 'never_sent', change })),
    ...destructured.map(({ start }) => ({ start, end: start, text: 'never_sent: ', change })),
  ];
}

function inLiterals({ literals }: Outline, pattern: RegExp): (Span & { word: string })[] {
  return literals.flatMap(({ chars }) =>
    [...spelled(chars).matchAll(pattern)].map(({ 0: word, index }) => ({
      ...placeOf(chars, { start: index, end: index + word.length }),
      word,
    })),
  );
}
