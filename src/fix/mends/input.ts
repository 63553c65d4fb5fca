import { escapeRegExp } from 'es-toolkit';
import { suspectsIn, variablesIn } from '../../inputs/phantoms.ts';
import { namesOf, TOOL_NAMES } from '../../protocol/tools.ts';
import { modelOf } from '../../source/model.ts';
import { type Edit, textOf } from '../../support/text/spans.ts';
import { withPayload } from '../code/shell.ts';
import { isOwnCode } from '../code/start.ts';
import { replacement } from '../layout.ts';
import type { Mend, Problem } from '../types.ts';
import { nearest, type Site, sitesOf } from './site.ts';

export function* streamsByNumber(problem: Problem): Iterable<Mend> {
  for (const site of sitesOf(problem))
    yield* site.mend('Use the stream itself, not its name in /dev', site.code.streamsByNumber(), 'revives');
}

/** A variable that the client never sets is set from the payload, so the rest of the script stays as it is. */
export function* variablesFromPayload(problem: Problem): Iterable<Mend> {
  const env = problem.hook?.wiring?.env ?? {};
  for (const site of sitesOf(problem).filter(({ file }) => file.language === 'shell')) {
    const isUsed = (name: string): boolean => site.file.outline?.mentions.some((use) => use.name === name) ?? false;
    const phantoms = variablesIn(site.file.source).filter(({ name }) => isUsed(name) && !(name in env));
    if (!phantoms.some(({ name }) => name === problem.finding.cause)) continue;
    const edits = withPayload(site.file, phantoms.length, (payload) =>
      phantoms.map(({ name, real }) => `${name}=$(${payload}jq -cr ".${real} // empty")`),
    );
    yield* site.mend(`Read ${phantoms.map(({ name }) => name).join(' and ')} from the JSON on stdin`, edits, 'revives');
  }
}

export function* realField(problem: Problem): Iterable<Mend> {
  const { hook, project, finding } = problem;
  const suspects = hook?.wiring ? suspectsIn(modelOf(hook, project).code, hook.wiring.event) : [];
  const phantom = suspects.find(({ kind, name }) => kind === 'field' && name === finding.cause);
  if (!phantom) return;
  const { name, real } = phantom;
  for (const site of sitesOf(problem)) {
    const isSameDepth = name.split('.').length === real.split('.').length;
    const [wrong = '', right = ''] = [name, real].map((path) => path.split('.').at(-1));
    const inKeys = isSameDepth ? renamedKeys(site, wrong, right) : [];
    const edits = site.file.language === 'shell' ? renamedInJq(site, name, real) : inKeys;
    yield* site.mend(`Read ${real}, not ${name}`, edits, 'revives');
  }
}

/** A matcher still takes a tool's former name, but the payload has today's. */
export function* realToolName(problem: Problem): Iterable<Mend> {
  const [, name] = /^tool_name (\w+)$/.exec(problem.finding.cause) ?? [];
  const tool = TOOL_NAMES.find((one) => name && [...namesOf(one), one.toLowerCase()].includes(name));
  const [site] = tool ? sitesOf(problem) : [];
  if (!site || !tool) return;
  const word = new RegExp(`\\b${name}\\b`);
  // A message may use the word too.
  const uses = site.file.tokens.filter(({ text }) => word.test(text) && !text.includes(' '));
  for (const use of nearest(site, uses)) {
    const edit = replacement(use, textOf(site.file.source, use).replace(word, tool));
    yield* site.mend(`Compare with ${tool}, as the payload names it`, [edit], 'revives');
  }
}

function renamedInJq({ file }: Site, wrong: string, right: string): Edit[] {
  const path = new RegExp(`(?<![\\w\\])])\\.${escapeRegExp(wrong)}\\b`, 'g');
  const calls = (file.outline?.rows ?? []).filter((row) => row.table === 'jq' && isOwnCode(file, row));
  return calls
    .flatMap(({ cells }) => cells)
    .filter((cell) => textOf(file.source, cell).match(path))
    .map((cell) => replacement(cell, textOf(file.source, cell).replace(path, `.${right}`)));
}

/** Where the name is looked up: `x.name`, `x["name"]` and `x.get("name")`. */
function renamedKeys({ file }: Site, wrong: string, right: string): Edit[] {
  const { source, tokens, outline } = file;
  const follows = (start: number, lead: RegExp): boolean => lead.test(source.slice(Math.max(0, start - 8), start));
  const keys = tokens.filter(({ text, start }) => text === wrong && follows(start, /(\w\[|\]\[|\.get\()$/));
  const members = file.language === 'python' ? [] : (outline?.mentions ?? []);
  const properties = members.filter(
    (use) => use.name === wrong && follows(use.start, /[^.]\.$/) && isOwnCode(file, use),
  );
  return [...keys, ...properties].map((use) => replacement(use, textOf(source, use).replace(wrong, right)));
}
