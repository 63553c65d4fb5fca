import type { JsonObject } from '../../protocol/types.ts';
import { textAt } from '../../support/json/values.ts';
import { sampleText } from './templates.ts';

/** A call of a tool that works on one file, with that file before and after. */
export interface FileCall {
  path: string;
  input: JsonObject;
  response: JsonObject;
  before?: string;
  after: string;
}

/** `given` is the part of the response that the caller has fixed. */
export function fileCall(tool: string, input: JsonObject, given: unknown): FileCall | undefined {
  const path = String(input.file_path);
  if (tool === 'Read') return read(path, input, textAt(given, 'file.content'));
  if (tool === 'Write') return write(path, input);
  if (tool === 'Edit') return edit(path, input);
  if (tool === 'NotebookEdit') return editNotebook(String(input.notebook_path), input);
  return undefined;
}

function read(path: string, input: JsonObject, content = textFor(path, 1)): FileCall {
  const lines = content.split('\n').length;
  const cells = [{ cellType: 'code', source: 'print(1)', cell_id: 'c1', language: 'python' }];
  const response = path.endsWith('.ipynb')
    ? { type: 'notebook', file: { filePath: path, cells } }
    : { type: 'text', file: { filePath: path, content, numLines: lines, startLine: 1, totalLines: lines } };
  return { path, input, response, before: content, after: content };
}

function write(path: string, input: JsonObject): FileCall {
  const content = textAt(input, 'content') ?? textFor(path, 2);
  const response = {
    type: 'create',
    filePath: path,
    content,
    structuredPatch: [],
    originalFile: null,
    userModified: false,
  };
  return { path, input: { ...input, content }, response, after: content };
}

/** The edit replaces the whole file, which therefore always holds `old_string`. */
function edit(path: string, input: JsonObject): FileCall {
  const before = textAt(input, 'old_string') ?? textFor(path, 1);
  const after = textAt(input, 'new_string') ?? textFor(path, 2);
  const replaceAll = input.replace_all ?? false;
  const [removed, added] = [markLines('-', before), markLines('+', after)];
  const hunk = { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length };
  const response = {
    filePath: path,
    oldString: before,
    newString: after,
    originalFile: before,
    structuredPatch: [{ ...hunk, lines: [...removed, ...added] }],
    userModified: false,
    replaceAll,
  };
  const whole = { ...input, old_string: before, new_string: after, replace_all: replaceAll };
  return { path, input: whole, response, before, after };
}

function editNotebook(path: string, input: JsonObject): FileCall {
  const [before, after] = [notebook('print(1)'), notebook(String(input.new_source))];
  const response = {
    new_source: input.new_source,
    old_source: 'print(1)',
    old_cell_type: 'code',
    cell_type: input.cell_type ?? 'code',
    language: 'python',
    edit_mode: input.edit_mode ?? 'replace',
    cell_id: input.cell_id,
    error: '',
    notebook_path: path,
    original_file: before,
    updated_file: after,
  };
  return { path, input, response, before, after };
}

export function textFor(path: string, version: number): string {
  return path.endsWith('.ipynb') ? notebook(`print(${version})`) : sampleText(path, version);
}

function notebook(source: string): string {
  const cells = [{ cell_type: 'code', id: 'c1', metadata: {}, source, outputs: [], execution_count: null }];
  const metadata = { language_info: { name: 'python' } };
  return JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }, null, 1);
}

function markLines(mark: string, text: string): string[] {
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => mark + line);
}
