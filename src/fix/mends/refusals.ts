import { parse } from 'unbash';
import { factsOf } from '../../protocol/events.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { contains } from '../../support/text/spans.ts';
import { spanOf } from '../code/shell.ts';
import { isOwnCode } from '../code/start.ts';
import { insertion, replacement } from '../layout.ts';
import type { Mend, Problem } from '../types.ts';
import { WiringEditor } from '../wiring/editor.ts';
import { printsOf } from './prints.ts';
import { blockOf, commandChange, exitsAfter, nearestSites, sitesOf } from './site.ts';

/** What a command string adds only to silence its script. */
const SILENCING = /^(\s*([12&]?>\s*\/dev\/null|2>&1|(\|\||;)\s*(true|:|exit 0)|;))+\s*$/;

/** Exit 1 is also how a hook warns the user. So it stays, unless the hook says that it refuses or exit 2 only tells the model. */
export function* exitTwo(problem: Problem): Iterable<Mend> {
  const isFeedback = givesFeedback(problem);
  if (problem.finding.severity !== 'error' && !isFeedback) return;
  for (const site of nearestSites(problem)) {
    const { file, offset } = site;
    const failing = (file.outline?.exits ?? []).filter(
      (exit) => exit.code !== 0 && exit.code !== 2 && isOwnCode(file, exit),
    );
    for (const exit of failing.filter(({ start }) => offset === undefined || start === offset))
      yield* site.mend(`${isFeedback ? 'Tell the model' : 'Refuse'} with exit 2`, [replacement(exit, '2')], 'refuses');
  }
}

/** A command string that only runs a check, whose own exit code it ends with. */
export function* failureAsFeedback(problem: Problem): Iterable<Mend> {
  const site = givesFeedback(problem) && !problem.hook?.script ? nearestSites(problem).at(-1) : undefined;
  const [statement, ...others] = parse(site?.file.source ?? '').commands;
  if (!site || !statement || others.length > 0 || site.file.outline?.exits.length) return;
  const { start, end } = spanOf(statement.command);
  const isSimple = statement.command.type === 'Command' && statement.command.redirects.length === 0;
  const braces = isSimple ? [] : [insertion(start, '{ '), insertion(end, '; }')];
  yield* site.mend('Tell the model when the check fails', [...braces, insertion(end, ' >&2 || exit 2')], 'tells');
}

function givesFeedback({ hook }: Problem): boolean {
  return hook?.wiring !== undefined && factsOf(hook.wiring.event).refusal === 'feedback';
}

/** The hook says "blocked", and then exits 0 in the same block. */
export function* exitTwoAfterWords(problem: Problem): Iterable<Mend> {
  for (const site of nearestSites(problem)) {
    const [print] = printsOf(site, problem.finding.output);
    const exit = print && exitsAfter(site, print)[0];
    if (exit?.code === 0) yield* site.mend('Refuse with exit 2', [replacement(exit, '2')], 'refuses');
  }
}

export function* waitedFor({ hook }: Problem): Iterable<Mend> {
  if (!hook?.wiring?.handler.async) return;
  const editor = new WiringEditor(hook.wiring.in);
  const change = editor.change(editor.remove([...hook.wiring.path, 'async']));
  yield { description: 'Remove "async"', change, effect: 'refuses' };
}

export function* unsilenced({ hook }: Problem): Iterable<Mend> {
  const { wiring } = hook ?? {};
  const { command = '' } = wiring?.handler ?? {};
  if (!wiring?.bareCommand || !command.startsWith(wiring.bareCommand)) return;
  const rest = { start: wiring.bareCommand.length, end: command.length };
  // After `test -f x && x`, the `|| true` has other work too.
  const isAlone = simpleCommands(wiring.bareCommand)
    .slice(0, -1)
    .every(({ name }) => !/^(\[|test|command|which)$/.test(name?.value ?? ''));
  if (!SILENCING.test(command.slice(rest.start)) || !isAlone || command.includes('[[')) return;
  const change = commandChange(wiring, [replacement(rest, '')]);
  yield { description: "Let the script's exit code through", change, effect: 'revives' };
}

/** With exit 2 the client drops stdout, so all that is printed there on the way to the exit can move. */
export function* reasonOnStderr(problem: Problem): Iterable<Mend> {
  for (const site of sitesOf(problem)) {
    const onStdout = site.code.prints.filter(({ stream }) => stream === 'stdout');
    const said = printsOf(site, problem.finding.output).filter((print) => onStdout.includes(print));
    const beforeExit = onStdout.filter((print) => exitsAfter(site, print).some(({ code }) => code === 2));
    const beside = beforeExit.filter((print) => said.some((one) => contains(blockOf(site, one) ?? one, print)));
    for (const prints of [beside, beforeExit, said]) {
      const edits = prints.flatMap(({ switched }) => switched);
      yield* site.mend('Write the reason to stderr', edits);
    }
  }
}

export function* loopGuard(problem: Problem): Iterable<Mend> {
  const { hook } = problem;
  const sites = sitesOf(problem);
  const hasFlag = hook?.wiring && factsOf(hook.wiring.event).input.includes('stop_hook_active');
  const mains = sites.filter(({ file }) => file.path === (hook?.script?.path ?? ''));
  const asksAlready = sites.some(
    ({ file }) =>
      file.tokens.some(({ text }) => text.includes('stop_hook_active')) ||
      file.outline?.mentions.some(({ name }) => name === 'stop_hook_active'),
  );
  for (const main of hasFlag && !asksAlready ? mains : [])
    yield* main.mend('Let the agent go when stop_hook_active is true', main.code.loopGuard(), 'releases');
}
