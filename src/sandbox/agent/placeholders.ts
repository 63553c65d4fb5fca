import { join, relative } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import type { Plan } from '../messages.ts';
import { PASSED_VARIABLES } from '../plan/environment.ts';
import { tmpMover } from '../plan/moved-paths.ts';
import { HOME, PROJECT } from '../types.ts';
import { SPACED_FOLDER, type World } from './world.ts';

type Rewrite = (text: string) => string;

export interface Placeholders {
  /** The project's path in the sandbox. */
  root: string;
  /** Fills the placeholders, and moves the machine's paths of the working tree to where the sandbox has it. */
  fill: Rewrite;
  fillJson: Rewrite;
  /** Puts placeholders back, so that output is the same on any machine and says nothing about this one. */
  restore: Rewrite;
}

/** A value this short, such as a version, would be found in text that has nothing to do with it. */
const SHORTEST_VALUE = 5;

export function placeholders(plan: Plan, world: World, treePath: string): Placeholders {
  const root = join(treePath, relative(plan.tree, plan.root));
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  const passed = PASSED_VARIABLES.flatMap((name): [string, string][] => {
    const value = plan.env[name] ?? '';
    return value.length >= SHORTEST_VALUE ? [[value, `$${name}`]] : [];
  });
  const inHome = replacer([[plan.userHome, HOME]]);
  const outward: [string, string][] = [
    ...world.moves.map(([from, to]): [string, string] => [to, inHome(from)]),
    ...(plan.method === 'copy' ? cutAtSpace(treePath, inHome(plan.tree)) : []),
    ...passed,
    [plan.userHome, HOME],
    [world.home, HOME],
    [world.tmp, '/tmp'],
    [treePath, `${PROJECT}/${relative(plan.root, plan.tree)}`],
    [plan.root, PROJECT],
    [root, PROJECT],
  ];
  const fillPaths = replacer([[PROJECT, root], [HOME, world.home], ...world.moves, [plan.tree, treePath]]);
  const inScripts: [string, string][] = plan.method === 'copy' ? [...world.moves, [plan.tree, treePath]] : [];
  const inward: [string, string][] = [[PROJECT, root], [HOME, world.home], ...inScripts];
  const fillJsonPaths = replacer(inward.map(([from, to]) => [inJson(from), inJson(to)]));
  const moveTmp = tmpMover(plan.moved.inTmp, world.tmp);
  return {
    root,
    fill: (text) => moveTmp(fillPaths(text)),
    fillJson: (text) => moveTmp(fillJsonPaths(text)),
    restore: replacer(outward.filter(([text]) => text.length > 1)),
  };
}

/** What a shell leaves of an unquoted path to a copy, and what it would have left of the project's own. */
function cutAtSpace(copy: string, tree: string): [string, string][] {
  const cut = (path: string): string => path.replace(/ .*/s, '');
  return copy.includes(' ') ? [[cut(copy), cut(tree.includes(' ') ? tree : SPACED_FOLDER)]] : [];
}

/** Replaces in one pass, the longest first. A path is not found inside a longer one. */
export function replacer(pairs: [string, string][]): Rewrite {
  const table = new Map(pairs);
  const alternatives = [...table.keys()]
    .sort((a, b) => b.length - a.length)
    .map((text) => {
      const literal = escapeRegExp(text);
      return text.startsWith('/') ? `(?<!(?<![\\\\-])\\w)${literal}(?![\\w-]|\\.\\w)` : literal;
    });
  const pattern = new RegExp(alternatives.join('|'), 'g');
  return (text) => text.replace(pattern, (found) => table.get(found) ?? found);
}
