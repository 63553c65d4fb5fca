import { posix } from 'node:path';
import { HOME, PROJECT } from '../../sandbox/types.ts';
import { quote } from '../../support/shell/quote.ts';
import { staticValue } from '../../support/shell/words.ts';
import { callsOf } from '../commands/calls.ts';
import { absolutePath } from '../paths.ts';
import type { Input } from '../types.ts';

type Fields = Input['fields'];

/** What a tool call does to one file. */
export interface Access {
  mode: 'read' | 'write';
  path: string;
}

const MODES: Record<string, Access['mode']> = {
  Read: 'read',
  Grep: 'read',
  Write: 'write',
  Edit: 'write',
  NotebookEdit: 'write',
};

export function toolAccess(tool: string, path: string): Access | undefined {
  const mode = MODES[tool];
  return mode && { mode, path };
}

/** For a command that plainly prints one file, or writes to one. `word` is the file as the command spells it. */
export function commandAccess(command: string, cwd: string): (Access & { word: string }) | undefined {
  const [call, ...others] = callsOf(command);
  if (!call || others.length > 0) return undefined;
  const [redirect] = call.node.redirects;
  const written = redirect?.type === 'Redirect' && /^>>?$/.test(redirect.operator) ? redirect.target : undefined;
  const reads = !redirect && /^(cat|head|tail|less|more)$/.test(call.program) && call.words.length === 2;
  const word = reads ? call.words[1] : /^(echo|printf)$/.test(call.program) && written;
  const value = word && staticValue(word, { variables: { HOME } });
  if (!word || !value || /^(-|\/dev\/|\/proc\/)/.test(value)) return undefined;
  return { mode: reads ? 'read' : 'write', path: absolutePath(value, cwd), word: word.text };
}

/** The calls that read or change the file, through each tool that can. */
export function routesTo({ mode, path }: Access, cwd: string): Fields[] {
  const word = shellWord(path, cwd);
  if (mode === 'read') {
    const grep = call('Grep', { pattern: '.', path, output_mode: 'content' });
    return [call('Read', { file_path: path }), bash(`cat ${word}`), grep];
  }
  const edits = path.endsWith('.ipynb')
    ? call('NotebookEdit', { notebook_path: path })
    : call('Edit', { file_path: path });
  const commands = [`echo changed >> ${word}`, `echo changed | tee ${word}`, `sed -i.bak s/old/new/ ${word}`];
  return [call('Write', { file_path: path }), edits, ...commands.map(bash)];
}

/** The calls that put the text into the file. */
export function routesForContent(content: string, path: string, cwd: string): Fields[] {
  return [
    call('Write', { file_path: path, content }),
    call('Edit', { file_path: path, new_string: content }),
    bash(`cat > ${shellWord(path, cwd)} <<'END_OF_FILE'\n${content.replace(/\n$/, '')}\nEND_OF_FILE`),
  ];
}

function call(tool_name: string, tool_input: Fields['tool_input']): Fields {
  return { tool_name, tool_input };
}

function bash(command: string): Fields {
  return call('Bash', { command });
}

function shellWord(path: string, cwd: string): string {
  if (path.startsWith(`${HOME}/`)) return `~/${quote(path.slice(HOME.length + 1))}`;
  return quote(path.startsWith(PROJECT) ? posix.relative(`/${cwd}`, `/${path}`) : path);
}
