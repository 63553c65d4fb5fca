import { text } from 'node:stream/consumers';
import { newFindings } from '../../plugin/after-edit.ts';
import { answerFor } from '../../plugin/answer.ts';
import { readEdit } from '../../plugin/edit.ts';
import { emit } from '../output.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '< PAYLOAD',
  about: `What the Claude Code plugin runs. Reads the PostToolUse payload of an Edit or a Write, checks the hooks that the file
belongs to, and answers as a hook does, with the errors and warnings that the edit has brought.`,
  example: 'hook-selftests after-edit < payload.json',
  options: [],

  async run(_, __, signal) {
    const edit = readEdit(process.stdin.isTTY ? '' : await text(process.stdin));
    emit(answerFor(await newFindings(edit, signal)));
    return 0;
  },
};
