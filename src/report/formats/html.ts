import { hash } from 'node:crypto';
import { SEVERITIES } from '../../result/severity.ts';
import type { Report } from '../../result/types.ts';
import { caveatsOf } from '../caveats.ts';
import { Markup, markup } from '../markup.ts';
import { summaryLine } from '../summary.ts';
import { findingsSection } from './html/findings.ts';
import { gridSection, packsSection } from './html/guards.ts';
import { eventsSection, hooksSection } from './html/hooks.ts';
import { sourceSection } from './html/source.ts';
import { STYLE } from './html/style.ts';

/** One page with no script. Its policy lets the browser load nothing but its own style sheet. */
export function render(report: Report): string {
  const { command, seed, sandbox, hooks } = report;
  const findings = SEVERITIES.flatMap((level) => report.findings.filter(({ severity }) => severity === level));
  const styleHash = hash('sha256', STYLE, 'base64');
  const sections = Object.entries({
    hooks: hooksSection(hooks, findings),
    findings: findingsSection(findings),
    source: sourceSection(report),
    grid: gridSection(hooks),
    packs: packsSection(hooks),
    events: eventsSection(report),
  }).filter(([, section]) => section);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>hook-selftests report</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<h1>hook-selftests</h1>
<p class="summary">${summaryLine(report)}</p>
<p class="quiet">Command: ${command} · seed: ${seed} · sandbox: ${sandbox ?? 'not used'}</p>
<nav>${sections.map(([id]) => markup`<a href="#${id}">${id}</a>`)}</nav>
${caveatsOf(report).map((caveat) => markup`<p class="caveat">${caveat}</p>`)}
<main>
${sections.map(([, section]) => section)}
</main>
</body>
</html>
`.source;
}
