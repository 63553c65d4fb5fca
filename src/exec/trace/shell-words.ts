import { escapeRegExp } from 'es-toolkit';
import type { CommandArgument, WordPart } from 'unbash';
import { absolutePath, withHome } from '../../inputs/paths.ts';
import { objectIn } from '../../protocol/shapes.ts';
import type { Payload } from '../../protocol/types.ts';
import { PROJECT } from '../../sandbox/types.ts';
import { textAt } from '../../support/json/values.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { jqCall } from './jq.ts';
import type { ShellCommand } from './shell-records.ts';

type Spelling = (text: string) => string;

/** The words of a traced command, as bash expanded them. What only running a program would tell is undefined. */
export class Expansion {
  constructor(
    private readonly command: ShellCommand,
    private readonly payload: Payload,
  ) {}

  text(word: CommandArgument | undefined): string | undefined {
    if (word?.type !== 'Word') return word?.text;
    const parts = word.parts?.map((part) => this.#value(part)) ?? [word.value];
    const text = parts.includes(undefined) ? undefined : parts.join('');
    return word.text.startsWith('~') && text ? withHome(text) : text;
  }

  /** An array, or a variable without quotes, may be several words. */
  words(word: CommandArgument): string[] {
    const list = this.command.values.get(word.text.replace(/^"(.*)"$/s, '$1'));
    if (list) return word.text.startsWith('"') ? list : list.flatMap((value) => value.split(/\s+/)).filter(Boolean);
    return [this.text(word) ?? word.text];
  }

  /** A word as a pattern. What is in quotes stands for itself, and `bare` translates the rest. */
  pattern(word: CommandArgument, bare: Spelling): string {
    const spell = (part: WordPart): string => {
      if (part.type === 'Literal' || part.type === 'Glob') return bare(part.text);
      if (part.type === 'ExtendedGlob') return `(?:${part.pattern.split('|').map(bare).join('|')})`;
      const value = this.#value(part);
      return value === undefined ? '.*' : (/Quoted$/.test(part.type) ? escapeRegExp : bare)(value);
    };
    return word.type === 'Word' && word.parts ? word.parts.map(spell).join('') : bare(word.text);
  }

  path(name: string): string {
    return absolutePath(name, this.command.cwd);
  }

  #value(part: WordPart): string | undefined {
    if (part.type === 'DoubleQuoted') {
      const values = part.parts.map((inner) => this.#value(inner));
      return values.includes(undefined) ? undefined : values.join('');
    }
    if (part.type === 'CommandExpansion') return this.#output(part.text);
    return 'value' in part ? part.value : this.command.values.get(part.text)?.join(' ');
  }

  /** What the commonest substitutions print. */
  #output(substitution: string): string | undefined {
    if (/^..?(pwd|git rev-parse --show-toplevel)\b/.test(substitution)) return PROJECT;
    if (/^..?git rev-parse --(absolute-)?git-(common-)?dir\b/.test(substitution)) return `${PROJECT}/.git`;
    const commands = simpleCommands(substitution).slice(1);
    const [first, last] = [commands[0], commands.at(-1)];
    const words = last?.args.flatMap((word) => this.words(word)) ?? [];
    const isEchoed = first?.name?.text === 'echo' || first?.name?.text === 'printf';
    if (last?.name?.text !== 'jq' || (first !== last && !isEchoed)) return undefined;
    const { filter, files } = jqCall(words);
    const given = isEchoed ? this.text(first.args.at(-1)) : undefined;
    // A long payload is cut off in the trace.
    const json = given === undefined || given.includes('hook_event_name') ? this.payload : objectIn(given);
    return files.length === 0 && /^[\w.]+( *\/\/ *(""|empty))?$/.test(filter)
      ? textAt(json, filter.replace(/ .*|\/\/.*/, ''))
      : undefined;
  }
}
