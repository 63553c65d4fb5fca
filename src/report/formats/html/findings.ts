import { diffWordsWithSpace } from 'diff';
import type { Finding } from '../../../engine/types.ts';
import { circumstancesOf, showFields } from '../../evidence.ts';
import { type Content, type Markup, markup } from '../../markup.ts';

const ORDER = ['error', 'warning', 'note'];

export function findingsSection(findings: Finding[]): Markup {
  const sorted = findings.toSorted((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));
  return markup`<section id="findings"><h2>Findings</h2>
${sorted.length > 0 ? sorted.map(findingCard) : markup`<p class="quiet">None.</p>`}
</section>`;
}

function findingCard(finding: Finding): Markup {
  const { id, severity, rule, file, line, message, sourceLine, fix, reproduce } = finding;
  return markup`<article id="finding-${id}" class="${severity}">
<header><span class="badge">${severity}</span><h3>${rule}</h3><code>${file}:${line}</code><code class="id">${id}</code></header>
<p>${message}</p>
${inputsOf(finding)}
<dl>
${sourceLine && row(`line ${line}`, markup`<pre>${sourceLine.trim()}</pre>`)}
${circumstancesOf(finding).map(([label, text]) => row(label, markup`<pre>${text}</pre>`))}
${row('fix', fix)}
${row('again', markup`<pre class="command">${reproduce}</pre>`)}
</dl>
</article>`;
}

function inputsOf(finding: Finding): Content {
  if (!finding.input) return undefined;
  const input = showFields(finding, finding.input);
  if (!finding.refused) return markup`<dl>${row('input', markup`<pre>${input}</pre>`)}</dl>`;
  const refused = showFields(finding, finding.refused);
  const changes = diffWordsWithSpace(refused, input).filter(({ removed }) => !removed);
  const passed = changes.map(({ added, value }) => (added ? markup`<mark>${value}</mark>` : value));
  return markup`<div class="pair">
<figure class="refused"><figcaption>Refused</figcaption><pre>${refused}</pre></figure>
<figure class="passed"><figcaption>Passed</figcaption><pre>${passed}</pre></figure>
</div>`;
}

function row(label: string, content: Content): Markup {
  return markup`<dt>${label}</dt><dd>${content}</dd>`;
}
