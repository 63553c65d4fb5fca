import { diffWordsWithSpace } from 'diff';
import type { Finding } from '../../../result/types.ts';
import { circumstancesOf, evidenceOf, showFields } from '../../evidence.ts';
import { type Content, type Markup, markup } from '../../markup.ts';

export function findingsSection(findings: Finding[]): Markup {
  return markup`<section id="findings"><h2>Findings</h2>
${findings.length > 0 ? findings.map(findingCard) : markup`<p class="quiet">None.</p>`}
</section>`;
}

function findingCard(finding: Finding): Markup {
  const { id, severity, rule, file, line, message, sourceLine, fix, reproduce } = finding;
  return markup`<article id="finding-${id}" class="${severity}">
<header><span class="badge">${severity}</span><h3>${rule}</h3><code>${file}:${line}</code><code class="id">${id}</code></header>
<p>${prose(message)}</p>
${pairOf(finding)}
<dl>
${sourceLine && row(`line ${line}`, markup`<pre>${sourceLine.trim()}</pre>`)}
${(finding.refused ? circumstancesOf : evidenceOf)(finding).map(([label, text]) => row(label, markup`<pre>${text}</pre>`))}
${row('fix', prose(fix))}
${row('again', markup`<pre class="command">${reproduce}</pre>`)}
</dl>
</article>`;
}

function pairOf(finding: Finding): Content {
  if (!finding.input || !finding.refused) return undefined;
  const input = showFields(finding, finding.input);
  const refused = showFields(finding, finding.refused);
  const changes = diffWordsWithSpace(refused, input).filter(({ removed }) => !removed);
  const passed = changes.map(({ added, value }) => (added ? markup`<mark>${value}</mark>` : value));
  return markup`<div class="pair">
<figure class="refused"><figcaption>Refused</figcaption><pre>${refused}</pre></figure>
<figure class="passed"><figcaption>Passed</figcaption><pre>${passed}</pre></figure>
</div>`;
}

/** Messages set code in backticks. */
function prose(text: string): Content {
  return text
    .split(/(?<!\S)`([^`\n]+)`(?![\w`])/)
    .map((part, index) => (index % 2 ? markup`<code>${part}</code>` : part));
}

function row(label: string, content: Content): Markup {
  return markup`<dt>${label}</dt><dd>${content}</dd>`;
}
