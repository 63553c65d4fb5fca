import type { Firing } from '../fire/types.ts';
import { firingText } from '../report/firing.ts';
import { textsAt } from '../store/writes.ts';

/** Each takes the result of `fire`. A string must be part of the text, and a pattern must match it. */
export interface HookMatchers<R = void> {
  /** The client prevents the action, and if `reason` is given, for that reason. */
  toBlock(reason?: string | RegExp): R;
  /** The action goes on: no hook objects, or one approves. */
  toAllow(): R;
  /** A hook approves, so the user is not asked. */
  toApprove(): R;
  /** The user is asked. */
  toAsk(reason?: string | RegExp): R;
  /** The turn ends. */
  toHalt(reason?: string | RegExp): R;
  /** The model reads this, as a reason, as feedback or as context. */
  toTellModel(text: string | RegExp): R;
  /** A hook writes this file, and if `text` is given, leaves that in it. In the path, `*` is any part of a name. */
  toWrite(path: string, text?: string | RegExp): R;
}

type Words = string | RegExp | undefined;

type Matcher = (
  this: { isNot: boolean },
  firing: Firing,
  words?: Words,
  text?: Words,
) => { pass: boolean; message(): string };

export const matchers: Record<keyof HookMatchers, Matcher> = {
  toBlock: matcher('prevent the action', ({ prevents, reason }, words) => prevents && says(reason, words)),
  toAllow: matcher('let the action go on', ({ effect }) => effect === 'proceed' || effect === 'allow'),
  toApprove: matcher('approve the action', ({ effect }) => effect === 'allow'),
  toAsk: matcher('ask the user', ({ effect, reason }, words) => effect === 'ask' && says(reason, words)),
  toHalt: matcher('end the turn', ({ effect, reason }, words) => effect === 'halt' && says(reason, words)),
  toTellModel: matcher('speak to the model', ({ toModel }, words) => toModel.some((passage) => says(passage, words))),
  toWrite(firing, path, text) {
    const holds = ({ handlers }: Firing): boolean =>
      handlers.some(({ written }) => textsAt(written, String(path)).some((whole) => says(whole, text)));
    return matcher(`write ${path}`, holds, 'a hook').call(this, firing, text);
  },
};

function matcher(deed: string, holds: (firing: Firing, words: Words) => boolean, actor = 'the client'): Matcher {
  return function (firing, words) {
    if (!Array.isArray(firing?.handlers)) throw new TypeError('Expected the result of "await fire(...)".');
    // A hook that was not run might have refused. Only another's refusal settles the matter, also under `.not`.
    if (!firing.prevents && firing.handlers.some(({ notRun }) => notRun)) {
      throw new Error(
        `A hook was not run, so the outcome is not known. The option "hook" fires one alone.\n\n${firingText(firing)}`,
      );
    }
    const saying = words === undefined ? '' : `, saying ${typeof words === 'string' ? JSON.stringify(words) : words}`;
    return {
      pass: holds(firing, words),
      message: () => `Expected ${actor} ${this.isNot ? 'not ' : ''}to ${deed}${saying}.\n\n${firingText(firing)}`,
    };
  };
}

function says(text: string | undefined = '', words: Words = ''): boolean {
  return typeof words === 'string' ? text.includes(words) : text.search(words) >= 0;
}
