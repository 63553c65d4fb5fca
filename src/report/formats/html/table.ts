import { type Content, type Markup, markup } from '../../markup.ts';

/** A section with one table, or nothing where it has no rows. Each row's first cell names it. */
export function tableSection(
  { id, title, about }: { id: string; title: string; about?: string },
  headings: Content[],
  rows: Content[][],
): Markup | undefined {
  if (rows.length === 0) return undefined;
  const body = rows.map(
    ([name, ...cells]) =>
      markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`,
  );
  return markup`<section id="${id}"><h2>${title}</h2>
${about && markup`<p class="quiet">${about}</p>`}
<div class="scroll"><table>
<thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${body}</tbody>
</table></div>
</section>`;
}
