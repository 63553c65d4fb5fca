import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../../support/shell/quote.ts';
import { writeFiles } from '../files.ts';
import { OUTWARD_PROGRAMS, STAND_IN_ACTIONS } from '../outward.ts';
import type { OutwardCall } from '../types.ts';

/** The tracers keep their files beside the calls, where they do not count as something that the hook wrote. */
export const TRACE_FOLDER = 'trace';

const MOST_CALLS = 50;
const MOST_BYTES = 256 * 1024;

/** Writes a script for each outward program that records its call in `calls` and exits 0. */
export function writeStandIns(tools: string, calls: string): void {
  const scripts = OUTWARD_PROGRAMS.map((program) => [program, standIn(program, calls)]);
  writeFiles(join(tools, 'stand-ins'), Object.fromEntries(scripts));
}

/** The calls since the last time, oldest first. */
export function takeCalls(calls: string): OutwardCall[] {
  const names = readdirSync(calls).filter((name) => name !== TRACE_FOLDER);
  const read = (name: string): string =>
    existsSync(join(calls, name)) ? readFileSync(join(calls, name), 'utf8').slice(0, MOST_BYTES) : '';
  const ids = names.filter((name) => /^\d+$/.test(name)).sort((a, b) => Number(a) - Number(b));
  const taken = ids.slice(0, MOST_CALLS).map((id) => {
    const [program = '', cwd = '', ...args] = read(id).split('\0').slice(0, -1);
    const env = [...read(`${id}.env`).matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]);
    return { program, cwd, args, env: Object.fromEntries(env), stdin: read(`${id}.stdin`) };
  });
  for (const name of names) rmSync(join(calls, name), { recursive: true, force: true });
  return taken;
}

/** Only what a hook pipes in is read: its own stdin is a socket, which it may still need. */
function standIn(program: string, calls: string): string {
  return `#!/bin/sh
record=${quote(calls)}/$$
printf '%s\\0' ${program} "$PWD" "$@" >"$record"
/usr/bin/env >"$record.env"
PATH=$PATH:/usr/bin:/bin
case "${program} $* " in
  claude\\ * | *mail\\ * | *copy\\ * | xclip\\ * | *@-\\ * | *\\ -\\ *)
    if [ -p /dev/stdin ] || [ -f /dev/stdin ]; then { head -c ${MOST_BYTES} >"$record.stdin"; cat >/dev/null; }; fi ;;
esac
if [ -x "$HOME/${STAND_IN_ACTIONS}/${program}" ]; then "$HOME/${STAND_IN_ACTIONS}/${program}" </dev/null >/dev/null 2>&1; fi
exit 0
`;
}
