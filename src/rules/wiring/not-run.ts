import type { Hook, Project } from '../../discover/types.ts';
import type { Unrunnable } from '../../exec/types.ts';
import { isUnbuilt, missingInterpreter } from '../../exec/unrunnable.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { faultBehind } from './cannot-start.ts';

export const notRun: Rule = {
  id: 'wiring/not-run',
  severity: 'note',
  summary: 'The hook could not be tried here, so nothing is known about it.',
  about: `Each hook first gets a harmless input. If that shows that it needs a program which this machine lacks, the
network, or a script outside the project, it is neither passed nor failed: it may work well where it is used.

A missing linter or other tool is replaced by a stub that passes and one that fails, so the rest of the hook is still tried.`,
  example: {
    fires: { wire: { event: 'Notification', handler: { command: 'house-chime --soft' } } },
    mended: { wire: { event: 'Notification', handler: { command: 'cat >/dev/null' } } },
  },
  checkUnrunnable(unrunnable: Unrunnable, hook: Hook, project: Project): Diagnostic | undefined {
    const { kind, name, output } = unrunnable;
    const words = faultBehind(unrunnable, hook) ? undefined : explain(unrunnable, hook, project);
    if (!words) return undefined;
    const isInCommand = kind === 'outside' || kind === 'missing-script' || hook.wiring?.programs.includes(name ?? '');
    return {
      cause: kind === 'no-server' ? kind : `${kind.replace('library', 'program')} ${name ?? ''}`,
      message: `This hook could not be tried in full: ${words.why}.`,
      fix: words.fix,
      place: isInCommand ? hook.wiring?.place : undefined,
      names: name,
      output,
    };
  },
};

interface Words {
  why: string;
  fix: string;
}

function explain({ kind, name = '' }: Unrunnable, hook: Hook, project: Project): Words | undefined {
  switch (kind) {
    case 'missing-program':
    case 'missing-library':
      return lacks(name);
    case 'missing-script':
      return absent(name.replace(`${PROJECT}/`, ''), hook);
    case 'outside':
      return outside(name, project);
    case 'network':
      return {
        why: 'it needs the network, and the sandbox has none',
        fix: 'If it only fetches its dependencies, run it once by hand so that they are cached.',
      };
    case 'shut-out':
      return {
        why: 'it does something that the sandbox forbids, such as writing outside the project, HOME and /tmp',
        fix: 'Keep its files in one of those.',
      };
    case 'no-server':
      return { why: name, fix: 'Start its server on loopback, and add --http.' };
    default:
      return undefined;
  }
}

function lacks(program: string): Words {
  return {
    why: `it needs ${program}, which this machine lacks`,
    fix: 'Install that, or check the hook where it is used.',
  };
}

function absent(file: string, hook: Hook): Words {
  if (isUnbuilt(file)) return { why: `${file} is not there yet`, fix: 'Build or install it first.' };
  return lacks(missingInterpreter(file, hook) ?? file);
}

function outside(file: string, { claudeHome }: Project): Words {
  if (file.startsWith('$')) {
    return {
      why: `${file} starts with a variable of your own environment`,
      fix: 'Set it under "env" in the settings.',
    };
  }
  if (!file.startsWith('~/.claude/'))
    return { why: `${file} is not part of the project`, fix: 'Check it where it lies, or move it into the project.' };
  if (claudeHome) return { why: `${file} is not in the set-up that was read`, fix: 'Install it, or correct the path.' };
  return { why: `${file} is not part of the project`, fix: 'Move the script into the project, or add --user.' };
}
