import { ON_BASH } from '../examples.ts';
import type { Rule } from '../types.ts';

const rewriter = (updatedInput: string): string => `#!/bin/sh
jq 'select(.tool_input.command | startswith("pip install"))
  | {hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: ${updatedInput}}}'
`;

export const dropsInput: Rule = {
  id: 'answer/drops-input',
  severity: 'warning',
  summary: '`updatedInput` loses fields of the call.',
  about: `\`updatedInput\` replaces the tool's input; it is not merged into it. An optional field that it leaves out, such as
\`timeout\` or \`run_in_background\`, is lost. A required one blocks the call.

A field that the hook's source names is taken to be left out on purpose, and \`description\` changes nothing that runs.`,
  example: {
    fires: { wire: ON_BASH, script: rewriter('{command: "uv \\(.tool_input.command)"}') },
    mended: { script: rewriter('(.tool_input | .command |= "uv \\(.)")') },
  },

  check({ verdict, payload, execution }, { model }) {
    const { updatedInput, brokenField } = verdict;
    const isDeliberate = (key: string): boolean =>
      key === 'description' || new RegExp(`["'.]${key.replace(/\W/g, '.')}\\b(?!\\()`).test(model.code);
    const given = Object.entries(payload.tool_input ?? {}).flatMap(([key, value]) => (value === false ? [] : key));
    const lost = given.filter((key) => updatedInput && !(key in updatedInput) && !isDeliberate(key));
    if (!brokenField && lost.length === 0) return undefined;
    return {
      cause: brokenField ? 'required field' : 'updatedInput',
      message: brokenField
        ? `updatedInput replaces the whole input and has no valid ${brokenField}, so the client blocks the call.`
        : `updatedInput replaces the whole input, so the call loses ${lost.join(' and ')}.`,
      fix: 'Start from a copy of tool_input, and change only what you mean to.',
      names: 'updatedInput',
      output: execution.stdout,
    };
  },
};
