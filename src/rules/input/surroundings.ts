import { dirname } from 'node:path';
import type { RunResult } from '../../exec/types.ts';
import { isUnbuilt } from '../../exec/unrunnable.ts';
import { absolutePath, projectRelative, withShortPaths } from '../../inputs/paths.ts';
import { variablesIn } from '../../inputs/phantoms.ts';
import type { Campaign } from '../../search/campaign.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import { whyNotHeld } from '../wiring/not-held.ts';

// Failures that the hook's author may never see, since another machine or clone has what this one lacks.

/** What a failure depends on. Whether the hook works for its author cannot be told from here, so it is no error. */
export interface Dependence {
  severity: 'warning' | 'note';
  /** A sentence. */
  why: string;
  fix: string;
}

type Finder = (stderr: string, campaign: Campaign) => Dependence | undefined;

/** What GNU tools say to an option of BSD. The output of `stat -f` starts with "File", which arithmetic takes for a variable. */
const OF_MACOS =
  /^stat: cannot read file system information|\bFile: unbound variable|^(date|stat|sed|base64): invalid option|^sed: can't read s\W/m;
const OF_WINDOWS = /module '(ctypes|subprocess|os)' has no attribute '(windll|WinDLL|startfile|[A-Z_]+)'/;
const OF_NEWER_PYTHON = [
  /^SyntaxError: f-string( expression part cannot|: unmatched '[[(]'|: expecting '\}')/m,
  /^ +(type \w+.* = |(def|class) \w+\[|match .*:$).*\n.*\n^SyntaxError/m,
  /^TypeError: unsupported operand type\(s\) for \|: '(type|types\.GenericAlias)'/m,
  /^ImportError: cannot import name '\w+' from '\w+' \((unknown location|(?!@PROJECT@).*\/lib\/python)/m,
];
const OF_OTHER_CLONE = [
  /fatal: (ambiguous argument|bad revision|no names found|no upstream|not a valid object name|.* no merge base)|No such remote/i,
  // Python and Node may give the command, and not what git said.
  /Command(?: failed:)? ['"[]*git\b.*(\b(origin|upstream|remote|describe|merge-base)\b|@\{u|HEAD[~^])/,
];
const UNSET = /(\w+): (?:unbound variable|parameter not set)$|\bos(?:>|\.py)", line.*\n(?:.*\n){0,2}KeyError: '(\w+)'/m;
const ABSENT =
  /no such file or directory(?::|, \w+) '([^']+)'|: ([^:\s]+): No such file or directory$|(?:can't cd to|cannot open) ([^:\s]+)|: ([^:\s]*\/[^:\s]+): not found$|Cannot find module '(\.[^']+)'/im;

const FINDERS: Finder[] = [otherSystem, newerPython, otherClone, ownVariable, privateFile];

export function dependenceOf({ execution: { stderr } }: RunResult, campaign: Campaign): Dependence | undefined {
  return FINDERS.flatMap((find) => find(stderr.slice(-20_000), campaign) ?? [])[0];
}

function otherSystem(stderr: string): Dependence | undefined {
  const system = OF_MACOS.test(stderr) ? 'macOS' : OF_WINDOWS.test(stderr) && 'Windows';
  if (!system) return undefined;
  return {
    severity: 'warning',
    why: `It uses something that only ${system} has.`,
    fix: 'Use a form that every system has, or ask first which one this is.',
  };
}

function newerPython(stderr: string): Dependence | undefined {
  if (!OF_NEWER_PYTHON.some((words) => words.test(stderr))) return undefined;
  return {
    severity: 'note',
    why: "It seems to be written for another version of Python than this machine's.",
    fix: 'Name the version in the command, as in python3.12 or uv run --python 3.12.',
  };
}

function otherClone(stderr: string): Dependence | undefined {
  if (!OF_OTHER_CLONE.some((words) => words.test(stderr))) return undefined;
  return {
    severity: 'note',
    why: 'It may ask git for a branch, tag or remote that only a full clone has.',
    fix: 'Handle the failure of git, as in a shallow clone or on a branch that has not been pushed.',
  };
}

/** One that the hook sets on another path, or under nearly this name, is its own mistake. */
function ownVariable(stderr: string, { model }: Campaign): Dependence | undefined {
  const name = UNSET.exec(stderr)?.slice(1).find(Boolean) ?? '';
  const defined = model.files.flatMap(({ outline }) => outline?.definitions.map((one) => one.name) ?? []);
  const isMistake =
    new RegExp(`\\b${name}\\+?=`).test(model.code) ||
    didYouMean(name, defined) !== '' ||
    name.startsWith('CLAUDE_') ||
    variablesIn(`$${name}`).length > 0;
  if (!/^[A-Z][A-Z\d_]+$/.test(name) || isMistake) return undefined;
  return {
    severity: 'warning',
    why: `It works only for someone whose environment has ${name}.`,
    fix: 'Give the variable a default, or set it under "env" in the settings.',
  };
}

function privateFile(stderr: string, { project, hook }: Campaign): Dependence | undefined {
  const [words = '', ...names] = ABSENT.exec(stderr) ?? [];
  const named = names.find(Boolean);
  // The streams, and a temporary folder that the hook has not made, are missing for everyone.
  if (!named || /^\/(dev|tmp)\//.test(named)) return undefined;
  const from = words.startsWith('Cannot find module') ? dirname(hook.script?.file ?? '') : '.';
  const path = projectRelative(absolutePath(named, absolutePath(from)));
  const why = /^[/@]/.test(path) ? 'outside' : isUnbuilt(path) ? 'unbuilt' : whyNotHeld(path, project.root);
  if (!why) return undefined;
  return {
    // Setting up a clone brings its programs, builds and submodules.
    severity: (why === 'outside' || why === 'ignored') && !words.endsWith('not found') ? 'warning' : 'note',
    why: `It works only for someone who has ${withShortPaths(path)}, which is not in the repository.`,
    fix: 'Test for it first, or make it.',
  };
}
