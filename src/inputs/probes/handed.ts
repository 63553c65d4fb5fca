import { STUB_FOLDER } from '../../sandbox/scene.ts';
import { type Execution, HOME } from '../../sandbox/types.ts';
import type { Input } from '../types.ts';

const RECORD = '.handed';
const SEPARATOR = '\u001e';

/** The input, with these programs replaced by one that only writes down its arguments. */
export function withRecorders(input: Input, programs: string[]): Input {
  const script = `#!/bin/sh\nprintf '%s${SEPARATOR}' "$@" >>"$HOME/${RECORD}"\n`;
  const recorders = Object.fromEntries(programs.map((name) => [`${STUB_FOLDER}/${name}`, script]));
  const stubs = Object.entries(input.scene?.programs ?? {}).filter(([name]) => !programs.includes(name));
  const files = { ...input.scene?.files, ...recorders };
  return { ...input, scene: { ...input.scene, programs: Object.fromEntries(stubs), files } };
}

/** The arguments that those programs got. */
export function handedIn({ written }: Execution): string[] {
  return written.find(({ path }) => path === `${HOME}/${RECORD}`)?.text?.split(SEPARATOR) ?? [];
}
