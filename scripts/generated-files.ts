import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import { corpusSchema } from '../src/inputs/corpus/schema.ts';
import { rulePage } from '../src/report/rule-page.ts';
import { RULES } from '../src/rules/index.ts';
import { settingsSchema } from '../src/store/settings-schema.ts';

export const GENERATED_FOLDERS = ['docs/rules', 'schemas'];

/** All that belongs in those folders, as text by path. */
export function generatedFiles(): Record<string, string> {
  return {
    'schemas/settings.schema.json': jsonSchema('hook-selftests.json', settingsSchema(RULES.map(({ id }) => id))),
    'schemas/corpus.schema.json': jsonSchema('A corpus file of hook-selftests', corpusSchema),
    'docs/rules/README.md': ruleIndex(),
    ...Object.fromEntries(RULES.map((rule) => [`docs/rules/${rule.id}.md`, rulePage(rule)])),
  };
}

/** Checks that JSON Schema cannot express are left to the reader of the file. */
function jsonSchema(title: string, schema: GenericSchema): string {
  return `${JSON.stringify({ title, ...toJsonSchema(schema, { errorMode: 'ignore' }) }, null, 2)}\n`;
}

function ruleIndex(): string {
  const rows = RULES.toSorted((a, b) => (a.id < b.id ? -1 : 1)).map(
    ({ id, severity, summary }) => `| [\`${id}\`](${id}.md) | ${severity} | ${summary.replaceAll('|', '\\|')} |`,
  );
  return `# Rules

\`hook-selftests explain RULE\` prints a rule's page. \`npm run generate\` writes these pages from \`src/rules\`.

| rule | default level | fires when |
|---|---|---|
${rows.join('\n')}
`;
}
