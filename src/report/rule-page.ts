import { extname } from 'node:path';
import { exampleFiles } from '../rules/example-files.ts';
import type { Example, Rule } from '../rules/types.ts';
import { quote } from '../support/shell/quote.ts';
import { codeBlock } from './markdown.ts';

/** Hook scripts in the examples have no extension, so their first line tells. */
const LANGUAGES = { python: /^#!.*python/, js: /^#!.*node/, sh: /^#!/ };

/** A rule's page, in Markdown that also reads well in a terminal. */
export function rulePage({ id, severity, summary, about, example: { fires, mended } }: Rule): string {
  const before = exampleFiles(fires);
  const after = exampleFiles({ ...fires, ...mended, files: { ...fires.files, ...mended.files } });
  const changed = Object.entries(after).filter(([file, text]) => text !== before[file]);
  const blocks = [
    `# ${id}`,
    `${summary} Default level: ${severity}.`,
    about.trim(),
    '## It fires on',
    ...Object.entries(before).map(fileBlock),
    ...commandOf(fires),
    '## Mended',
    ...changed.map(fileBlock),
    ...commandOf(mended),
    '## Turning it off',
    `For one script, add the comment \`hook-selftests: ignore ${id}\`. For the project, put\n\`"rules": { "${id}": "off" }\` in \`hook-selftests.json\`.`,
  ];
  return `${blocks.join('\n\n')}\n`;
}

function fileBlock([file, text]: [string, string]): string {
  const language = Object.entries(LANGUAGES).find(([, shebang]) => shebang.test(text))?.[0] ?? extname(file).slice(1);
  return `\`${file}\`:\n\n${codeBlock(text.replaceAll('\r', '␍'), language)}`;
}

function commandOf({ args }: Example): string[] {
  return args ? [`Run \`${['hook-selftests', ...args.map(quote)].join(' ')}\`.`] : [];
}
