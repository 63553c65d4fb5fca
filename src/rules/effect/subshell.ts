import type { Assignment, SyntaxNode } from 'unbash';
import type { Campaign } from '../../search/campaign.ts';
import type { SourceFile } from '../../source/model.ts';
import { turnsIn } from '../../source/spots.ts';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic } from '../types.ts';

/** A variable that a loop behind a pipe has set, and that the script reads after the loop. A run shows that both happen. */
export function lostInSubshell({ model, results }: Campaign): Diagnostic[] {
  // zsh, and bash with lastpipe, run the end of a pipeline in the shell itself.
  const files = model.files.filter(
    ({ language, outline, source }) => language === 'shell' && outline && !/^#!.*(zsh|ksh)|\blastpipe\b/.test(source),
  );
  for (const file of files) {
    for (const { assignment, use } of handedOut(file)) {
      const result = plainestFirst(results).find(({ trace }) => {
        const turnOf = turnsIn(trace?.lines ?? []);
        return [assignment.pos, use].every((offset) => turnOf({ in: file, offset }) >= 0);
      });
      if (!result) continue;
      const { name } = assignment;
      return [
        {
          cause: 'subshell',
          decision: name,
          message: `This loop is behind a pipe, so it runs in a subshell. On line ${file.placeAt(use).line}, ${name} has its old value again.`,
          fix: 'Feed the loop from its end: while read ...; do ...; done < <(command).',
          place: file.placeAt(assignment.pos),
          input: result.input,
        },
      ];
    }
  }
  return [];
}

function handedOut({ source, outline }: SourceFile): { assignment: Assignment; use: number }[] {
  const nodes = syntaxNodes(source);
  const loops = nodes.flatMap((node) =>
    node.type === 'Pipeline' ? node.commands.slice(1).filter(({ type }) => type === 'While') : [],
  );
  const assignments = nodes.filter((node) => node.type === 'Assignment');
  const scopeOf = (offset: number): SyntaxNode | undefined =>
    nodes.findLast(({ type, pos, end }) => type === 'Function' && pos <= offset && offset < end);
  return loops.flatMap((loop) =>
    simpleCommands(loop)
      .flatMap(({ name, prefix }) => (name ? [] : prefix.filter((one) => one.type === 'Assignment')))
      .flatMap((assignment) => {
        const isNear = (offset: number): boolean => scopeOf(offset) === scopeOf(loop.pos);
        const others = assignments.filter(({ name, pos }) => name === assignment.name && isNear(pos));
        const use = outline?.mentions.find(({ name, start }) => name === assignment.name && start > loop.end)?.start;
        // Without a first value it may be the loop's own, and a later one makes up for the loss.
        const isAwaited = use !== undefined && isNear(use) && others.some(({ pos }) => pos < loop.pos);
        return isAwaited && !others.some(({ pos }) => loop.end < pos && pos < use) ? { assignment, use } : [];
      }),
  );
}
