import type { Input } from '../inputs/types.ts';
import { STUB_FOLDER, stubScript } from '../sandbox/scene.ts';
import type { Written } from '../sandbox/types.ts';

/** By program: a text that its arguments must have, or false where the hook must not start it. */
export type ExpectedCalls = Record<string, string | false>;

/** A stub that is called leaves a file with this ending beside itself. */
export const CALLED = '.called';

/** The input with a stub for each of the programs, which notes its arguments. It passes, unless the scene says otherwise. */
export function withCallsNoted(input: Input, names: string[]): Input {
  if (names.length === 0) return input;
  const programs = {
    ...Object.fromEntries(names.map((name) => [name, { exit: 0, output: '' }])),
    ...input.scene?.programs,
  };
  const noting = Object.entries(programs).map(([name, stub]) => [
    `${STUB_FOLDER}/${name}`,
    stubScript(stub).replace('\n', () => `\nprintf '%s\\n' "$*" >>"$0${CALLED}"\n`),
  ]);
  return {
    ...input,
    scene: { ...input.scene, programs, files: { ...input.scene?.files, ...Object.fromEntries(noting) } },
  };
}

/** A line for each call of such a stub. Undefined if there was none. */
export function callsOf(written: Written[], name: string): string | undefined {
  return written.find(({ path }) => path === `${STUB_FOLDER}/${name}${CALLED}`)?.text;
}

/** A sentence for each expected call that does not hold. */
export function unmetCalls(expected: ExpectedCalls, written: Written[]): string[] {
  return Object.entries(expected).flatMap(([name, text]) => {
    const calls = callsOf(written, name);
    if (text === false) return calls === undefined ? [] : `The hook starts ${name}, and the case expects it not to.`;
    if (calls === undefined) return `The hook does not start ${name}.`;
    return calls.includes(text) ? [] : `The hook starts ${name} without ${JSON.stringify(text)}.`;
  });
}
