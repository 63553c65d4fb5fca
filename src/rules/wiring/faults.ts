import { startsWith } from '../../discover/select.ts';
import type { Fault, Hook, Project, WiringFile } from '../../discover/types.ts';
import type { Diagnostic } from '../types.ts';

const COMMENT_KEY = /^([_$#/]|comments?$)/i;

export interface FoundFault extends Fault {
  file: WiringFile;
  /** The key that it concerns. */
  key: string;
  /** The part of an diagnostic that is the same for every rule. */
  where: Pick<Diagnostic, 'cause' | 'place' | 'hook'>;
}

/** The faults of all wiring files. JSON has no comments, so a key that is plainly one is no fault if it does no harm. */
export function faultsOf(project: Project): FoundFault[] {
  return project.wiringFiles.flatMap((file) => {
    const hooks = file.faults.length > 0 ? project.hooks.filter(({ wiring }) => wiring?.in === file) : [];
    return file.faults
      .map((fault) => ({ ...fault, file, key: String(fault.path.at(-1) ?? ''), where: whereOf(fault, hooks) }))
      .filter(({ kind, key }) => !kind.startsWith('unknown') || !COMMENT_KEY.test(key));
  });
}

function whereOf({ path, cause, place }: Fault, hooks: Hook[]): FoundFault['where'] {
  const hook = hooks.find(({ wiring }) => wiring && startsWith(path, wiring.path));
  const keys = path.filter((step) => typeof step === 'string');
  return { cause: `${keys.join('.')}: ${cause}`, place, hook };
}
