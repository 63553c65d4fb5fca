import { SELFTEST_VARIABLE } from '../../discover/scripts/marker.ts';
import type { Script } from '../../discover/types.ts';
import { modelOf } from '../../source/model.ts';
import { quote } from '../../support/shell/quote.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { spanOf } from '../code/shell.ts';
import { insertion, replacement } from '../layout.ts';
import type { Change, Mend, Problem } from '../types.ts';
import { changeTo, commandChange } from './site.ts';

/** The lines that must stay first: the shebang, and Python's note of its encoding. */
const HEAD = /^\uFEFF?(#!.*\r?\n)?(#.*coding[:=].*\r?\n)?/;

export function* runBit(problem: Problem): Iterable<Mend> {
  const script = scriptOf(problem);
  if (!script || script.executable) return;
  yield {
    description: 'Make it executable',
    change: { ...changeTo(script, []), makesExecutable: true },
    effect: 'revives',
  };
}

export function* plainLineEnds(problem: Problem): Iterable<Mend> {
  const { hook, project, finding } = problem;
  const file = hook && modelOf(hook, project).files.find((one) => one.path && one.file === finding.file);
  const returns = [...(file?.source.matchAll(/\r(?=\n)/g) ?? [])];
  const edits = returns.map(({ index }) => ({ start: index, end: index + 1, text: '' }));
  if (file && edits.length > 0)
    yield { description: 'Use LF line ends', change: changeTo(file, edits), effect: 'revives' };
}

export function* shebang(problem: Problem): Iterable<Mend> {
  const script = scriptOf(problem);
  if (!script) return;
  const { source, runner } = script;
  const stray = /^\s+(?=#!)/.exec(source)?.[0];
  const line = `#!/usr/bin/env ${runner.length > 1 ? '-S ' : ''}${runner.join(' ')}`;
  const edit = stray
    ? { start: 0, end: stray.length, text: '' }
    : { start: 0, end: Number(source.startsWith('\uFEFF')), text: `${line}\n` };
  if (stray || runner.length > 0)
    yield { description: 'Start it with #!', change: changeTo(script, [edit]), effect: 'revives' };
}

export function* marker({ hook }: Problem): Iterable<Mend> {
  const { script } = hook ?? {};
  if (!script || script.language === 'other') return;
  const comment = script.language === 'shell' || script.language === 'python' ? '#' : '//';
  const edit = insertion(HEAD.exec(script.source)?.[0].length ?? 0, `${comment} ${SELFTEST_VARIABLE}\n`);
  yield { description: 'Add the marker line', change: changeTo(script, [edit]) };
}

export function* underBash(problem: Problem): Iterable<Mend> {
  const { wiring } = problem.hook ?? {};
  const { command = '', args } = wiring?.handler ?? {};
  if (!wiring) return;
  const mend = (change: Change): Mend => ({ description: 'Have bash read it', change, effect: 'revives' });
  const shells = args
    ? []
    : simpleCommands(command).flatMap(({ name }) => (name && /^(\/bin\/)?sh$/.test(name.value) ? name : []));
  if (shells.length > 0)
    yield mend(
      commandChange(
        wiring,
        shells.map((name) => replacement(spanOf(name), 'bash')),
      ),
    );

  const script = problem.finding.cause === 'command' ? undefined : scriptOf(problem);
  const [first = '', options = ''] = /^#!\S*(?: +sh)?(.*)/.exec(script?.source ?? '') ?? [];
  // `env` takes one word only, and an option such as -e must not be lost.
  const line = options.trim() ? `#!/bin/bash${options}` : '#!/usr/bin/env bash';
  if (script) yield mend(changeTo(script, [{ start: 0, end: first.length, text: first ? line : `${line}\n` }]));
  else if (!args)
    yield mend(commandChange(wiring, [{ start: 0, end: command.length, text: `bash -c ${quoted(command)}` }]));
}

/** In whichever quotes need no escapes. */
function quoted(command: string): string {
  return command.includes("'") && !/["$`\\]/.test(command) ? `"${command}"` : quote(command);
}

function scriptOf({ hook, finding }: Problem): Script | undefined {
  const started = hook?.wiring?.started.map(({ script }) => script) ?? [];
  return [...started, hook?.script].find((script) => script?.file === finding.file);
}
