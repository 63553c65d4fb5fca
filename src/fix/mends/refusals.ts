import { factsOf } from '../../protocol/events.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { contains } from '../../support/text/spans.ts';
import { isOwnCode } from '../code/start.ts';
import { replacement } from '../layout.ts';
import type { Mend, Problem } from '../types.ts';
import { WiringEditor } from '../wiring/editor.ts';
import { printsOf } from './prints.ts';
import { blockOf, commandChange, sitesOf } from './site.ts';

/** What a command string adds only to silence its script. */
const SILENCING = /^(\s*([12&]?>\s*\/dev\/null|2>&1|(\|\||;)\s*(true|:|exit 0)|;))+\s*$/;

/** Exit 1 is also how a hook warns the user. So the code is changed only where the hook says that it refuses. */
export function* exitTwo(problem: Problem): Iterable<Mend> {
  const [site] = sitesOf(problem);
  if (!site || problem.finding.severity !== 'error') return;
  const { file, offset } = site;
  const failing = (file.outline?.exits ?? []).filter(
    (exit) => exit.code !== 0 && exit.code !== 2 && isOwnCode(file, exit),
  );
  for (const exit of failing.filter(({ start }) => offset === undefined || start === offset))
    yield* site.mend('Refuse with exit 2', [replacement(exit, '2')], 'refuses');
}

/** The hook says "blocked", and then exits 0 in the same block. */
export function* exitTwoAfterWords(problem: Problem): Iterable<Mend> {
  const [site] = sitesOf(problem);
  const [print] = site ? printsOf(site, problem.finding.output) : [];
  if (!site || !print) return;
  const exit = site.file.outline?.exits.find(
    (one) => one.start > print.start && blockOf(site, one) === blockOf(site, print),
  );
  if (exit?.code === 0) yield* site.mend('Refuse with exit 2', [replacement(exit, '2')], 'refuses');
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
  const found = sitesOf(problem).flatMap((site) => {
    const exits = (site.file.outline?.exits ?? []).filter(({ code }) => code === 2);
    const onStdout = site.code.prints.filter(({ stream }) => stream === 'stdout');
    const said = printsOf(site, problem.finding.output).filter((print) => onStdout.includes(print));
    const beforeExit = onStdout.filter((print) =>
      exits.some((exit) => exit.start > print.start && blockOf(site, exit) === blockOf(site, print)),
    );
    const isBeside = (print: (typeof onStdout)[0]): boolean =>
      said.some((one) => contains(blockOf(site, one) ?? one, print));
    const choices = [beforeExit.filter(isBeside), beforeExit, said];
    return choices.flatMap((prints) =>
      site.mend(
        'Write the reason to stderr',
        prints.flatMap(({ switched }) => switched),
      ),
    );
  });
  yield* found;
}

export function* loopGuard(problem: Problem): Iterable<Mend> {
  const { hook } = problem;
  const sites = sitesOf(problem);
  const hasFlag = hook?.wiring && factsOf(hook.wiring.event).input.includes('stop_hook_active');
  const main = sites.find(({ file }) => file.path === (hook?.script?.path ?? ''));
  const asksAlready = sites.some(
    ({ file }) =>
      file.tokens.some(({ text }) => text.includes('stop_hook_active')) ||
      file.outline?.mentions.some(({ name }) => name === 'stop_hook_active'),
  );
  if (main && hasFlag && !asksAlready)
    yield* main.mend('Let the agent go when stop_hook_active is true', main.code.loopGuard(), 'releases');
}
