import type { Command, Redirected, SyntaxNode } from 'unbash';
import { syntaxNodes } from './walk.ts';

/** The commands that get the script's own stdin. In a function, that depends on each of its calls. */
export function unfedCommands(source: string): Command[] {
  const nodes = syntaxNodes(source);
  const fed: SyntaxNode[] = nodes.flatMap((node) => {
    if (node.type === 'Pipeline') return node.commands.slice(1);
    return node.type === 'Redirected' && hasOwnInput(node) ? node : [];
  });
  const commands = nodes.filter((node) => node.type === 'Command');
  const functions = nodes.filter((node) => node.type === 'Function');
  const isFed = (command: Command): boolean =>
    hasOwnInput(command) || fed.some(({ pos, end }) => pos <= command.pos && command.end <= end);
  for (let known = -1; known < fed.length; ) {
    known = fed.length;
    const open = functions.filter((one) => !fed.includes(one));
    fed.push(...open.filter(({ name }) => commands.some((one) => one.name?.text === name.text && isFed(one))));
  }
  return commands.filter((command) => !isFed(command));
}

export function hasOwnInput({ redirects }: Command | Redirected): boolean {
  return redirects.some((one) => one.type !== 'Redirect' || one.operator === '<');
}
