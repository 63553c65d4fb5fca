import { stubScript } from '../sandbox/scene.ts';
import type { Stub } from '../sandbox/types.ts';

/** A stub that lies at a path, in the language that a caller expects there. */
export function stubFile(path: string, stub: Stub): string {
  const output = JSON.stringify(stub.output);
  if (path.endsWith('.py')) return `print(${output}, end="")\nraise SystemExit(${stub.exit})\n`;
  // A package's own script may be handed to Node. The links in .bin are only ever started.
  if (/node_modules\/(?!\.bin\/)/.test(path))
    return `#!/usr/bin/env node\nprocess.stdout.write(${output});\nprocess.exit(${stub.exit})\n`;
  return stubScript(stub);
}

/** It succeeds with words of our making, where the real program may well have others. */
export function isAnswer({ exit, output }: Stub): boolean {
  return exit === 0 && output.trim() !== '';
}

export function isFailingStub(text: string): boolean {
  return /\n(exit [12]|(raise SystemExit|process\.exit)\([12]\))\n$/.test(text);
}
