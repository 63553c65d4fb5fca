import type { Hook, Project } from '../../discover/types.ts';
import { distinct } from '../../support/lists.ts';
import type { Place } from '../../support/text/place.ts';
import { placesIn } from '../../support/text/place.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { activeHooks, isPowerShell } from '../wiring/active.ts';
import { lacksIn } from './not-on-macos.ts';

export const macos: Rule = {
  id: 'portable/macos',
  severity: 'note',
  summary: 'The hook needs bash 4 or a GNU option, which stock macOS lacks.',
  about: `macOS ships bash 3.2 and the BSD tools. A guard whose \`grep -P\` fails there finds no match, and lets everything
pass. Shell scripts and command strings are parsed, so a mention in a comment or a string does not count.

Nor does a script that asks which system it is on, that first looks the program up, or that falls back on the BSD
spelling.`,
  example: {
    fires: { wire: { event: 'SessionStart' }, script: '#!/bin/bash\nname=PNPM\necho "Use ${name,,}."\n' },
    mended: { script: '#!/bin/bash\nname=PNPM\necho "Use $(echo "$name" | tr A-Z a-z)."\n' },
  },
  *inspect(project: Project, chosen: Hook[] = project.hooks): Iterable<Diagnostic> {
    const isChosen = new Set(chosen);
    const wired = activeHooks(project);
    for (const hook of wired) {
      const { handler, place } = hook.wiring;
      if (!handler.args && !isPowerShell(hook.wiring))
        yield* noteOn(handler.command ?? '', hook, 'command', () => place);
    }
    const scripts = [...wired, ...project.hooks.filter(({ wiring }) => !wiring)].flatMap((hook) =>
      [hook.script, ...(hook.wiring?.started.map(({ script }) => script) ?? [])].flatMap((script) =>
        script?.language === 'shell' && !/^#!.*zsh/.test(script.source) ? [{ hook, script }] : [],
      ),
    );
    for (const { hook, script } of distinct(scripts, ({ script }) => script.path)) {
      if (isChosen.has(hook)) yield* noteOn(script.source, hook, script.file, placesIn(script));
    }
  },
};

function* noteOn(source: string, hook: Hook, cause: string, placeAt: (offset: number) => Place): Iterable<Diagnostic> {
  const [first, ...others] = distinct(lacksIn(source), ({ what }) => what);
  if (!first) return;
  yield {
    hook,
    cause,
    place: placeAt(first.offset),
    message: `Stock macOS does not have ${first.what}.`,
    fix: `Use ${first.instead} instead.`,
    also: others.map(({ what, instead, offset }) => `line ${placeAt(offset).line}: ${what}; use ${instead}`),
  };
}
