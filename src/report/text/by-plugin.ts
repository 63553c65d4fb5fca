import type { Finding } from '../../result/types.ts';
import { groupBy } from '../../support/lists.ts';
import type { Paint } from './paint.ts';

/** Findings in installed plugins are their authors' to mend, so each plugin's stand apart, ahead of the user's own. */
export function byPlugin(findings: Finding[], paint: Paint, blocksOf: (findings: Finding[]) => string[]): string[] {
  const own = findings.filter(({ plugin }) => !plugin);
  const inPlugins = groupBy(
    findings.filter(({ plugin }) => plugin),
    ({ plugin = '' }) => plugin,
  );
  const heading = (text: string): string => paint(text.replaceAll('\n', ' '), 'bold');
  return [
    ...inPlugins.flatMap((some) => [heading(`In the plugin ${some[0]?.plugin}:`), ...blocksOf(some)]),
    ...(inPlugins.length > 0 && own.length > 0 ? [heading('In your own hooks:')] : []),
    ...blocksOf(own),
  ];
}
