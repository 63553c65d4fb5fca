import { rulePage } from '../../report/rule-page.ts';
import { RULES } from '../../rules/index.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import { table } from '../../support/text/table.ts';
import { UserError } from '../../support/user-error.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[RULE]',
  about:
    "Prints a rule's page, with an example that fires and its mend. Without a rule, or with a family, lists rules.",
  example: 'hook-selftests explain guard/bypass',
  options: [],

  async run(names) {
    const pages = (names.length > 0 ? names : ['']).map(explain);
    process.stdout.write(pages.join('\n'));
    return 0;
  },
};

function explain(name: string): string {
  const rule = RULES.find(({ id }) => id === name || id.endsWith(`/${name}`));
  if (rule) return rulePage(rule);
  const family = RULES.filter(({ id }) => name === '' || id.startsWith(name.replace(/\/?$/, '/')));
  const ids = RULES.map(({ id }) => id);
  if (family.length === 0) {
    const hint = didYouMean(name, ids) || ' "hook-selftests explain" lists them.';
    throw new UserError(`There is no rule ${JSON.stringify(name)}.${hint}`);
  }
  return `${table(
    family.map(({ id, severity, summary }) => [id, severity, summary]),
    '',
  )}\n`;
}
