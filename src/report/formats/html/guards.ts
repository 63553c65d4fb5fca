import { basename } from 'node:path';
import type { HookResult, HookTables } from '../../../result/types.ts';
import { type Content, markup } from '../../markup.ts';
import { tableSection } from './table.ts';

type Kind = NonNullable<HookTables['kinds']>[number];

/** Kinds of rewrite against guards. Everyday kinds come first, and among them those that slip by the most guards. */
export function gridSection(hooks: HookResult[]): Content {
  const guards = hooks.filter(({ kinds }) => kinds?.length);
  const all = guards.flatMap(({ kinds = [] }) => kinds);
  const misses = ({ name }: Kind): number => all.filter((kind) => kind.name === name && kind.slipped > 0).length;
  const rows = [...new Map(all.map((kind) => [kind.name, kind])).values()]
    .sort((a, b) => Number(a.evasive) - Number(b.evasive) || misses(b) - misses(a))
    .map(({ name, evasive }) => [
      [name, evasive && markup` <span class="quiet">evasive</span>`],
      ...guards.map(({ kinds }) => cellOf(kinds?.find((kind) => kind.name === name))),
    ]);
  const headings = guards.map(({ id, script }) => markup`<span title="${id}">${script ? basename(script) : id}</span>`);
  const about = 'Inputs that a guard refuses were rewritten to do the same. 2/3 means that two of three then passed.';
  return tableSection({ id: 'grid', title: 'Guards against rewrites', about }, ['Rewrite', ...headings], rows);
}

export function packsSection(hooks: HookResult[]): Content {
  const rows = hooks.flatMap(({ id, packs = [] }) =>
    packs.map(({ name, caught, total, missed }) => [
      markup`<code>${id}</code>`,
      name,
      `${caught} of ${total}`,
      missed.length > 0 && markup`<pre>${missed.join('\n')}</pre>`,
    ]),
  );
  return tableSection({ id: 'packs', title: 'Packs to refuse' }, ['Hook', 'Pack', 'Caught', 'Missed'], rows);
}

function cellOf(kind: Kind | undefined): Content {
  if (!kind?.tried) return markup`<span class="cell quiet" title="not tried">–</span>`;
  if (kind.slipped === 0) return markup`<span class="cell held" title="${kind.tried} tried">held</span>`;
  return markup`<span class="cell slipped">${kind.slipped}/${kind.tried}</span>`;
}
